"""Names for the array types."""

from typing import Annotated

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Flags = NDArray[np.bool_]


class _AsLists:
    """Stores an array as lists. It imports Pydantic late, since `mtrank score` stores nothing."""

    @staticmethod
    def __get_pydantic_core_schema__(*_: object) -> object:
        from pydantic_core import core_schema

        return core_schema.no_info_plain_validator_function(
            lambda values: np.asarray(values, np.float64),
            serialization=core_schema.plain_serializer_function_ser_schema(np.ndarray.tolist),
        )


# NaN is written as null, and read back as NaN.
StoredFloats = Annotated[Floats, _AsLists]
