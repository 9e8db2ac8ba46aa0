"""Training from recipes, and the Trainer subclass behind them."""
