"""How each family of methods retells a fit: its steps, and any point's working at each."""
