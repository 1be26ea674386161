"""The layouts of the WMT shared tasks."""
