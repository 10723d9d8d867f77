"""The paper's Tables 1 and 2: the conic penalty against weight decay."""
