string says
float64 cost  # by the persona's weights
