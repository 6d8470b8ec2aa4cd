"""The commands. Each is the module of its name, imported only when it is used.

A module has `add_arguments(parser)` and `run(arguments)`.
"""

COMMANDS = {
    "encode": "turn sequences or profiles into a table of features",
    "list": "show the descriptors, their parameters and their widths",
    "info": "show the version, the backend and the threads",
    "profiles": "make profiles with MMseqs2 or PSI-BLAST",
    "merge": "join the parts that encode --shard wrote",
    "windows": "encode windows of each record",
    "mutants": "encode the single substitutions of each sequence",
    "plot": "draw features or a profile",
    "ifeature": "take iFeature's flags and write its file",
    "possum": "take POSSUM's flags and write its file",
}
