version: 1
description: You value your privacy above all.
weights: {privacy: 5, environmental_security: 3, stimulation: 2}
