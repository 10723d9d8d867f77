"""The speed goals, each as a table with a verdict on every row that has one."""
