"""What source code promises about purity, and what a pure method's callers owe it in return."""
