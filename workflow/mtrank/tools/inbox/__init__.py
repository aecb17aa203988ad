"""Taking files into data/, with a ledger from which every earlier one can come back."""
