# Rewrites ctfprobe's jsonl as a bench's log, and each loss as `lost COUNT`. For sed -E.
s/^\{"loss": "events_discarded", .*"events": ([0-9]+).*/lost \1/
s/^\{"name": "([^"]*)", "cycles": ([0-9]+), .*"fields": \{(.*)\}\}$/\2 \1 \3/
s/\{"value": [-0-9]+, "label": ("[^"]*")\}/\1/g
s/": /=/g
s/[",]//g
s/ $//
