image: map.pgm
mode: trinary
resolution: 1.0
origin: [0.0, -0.5, 0]
negate: 0
occupied_thresh: 0.65
free_thresh: 0.196
