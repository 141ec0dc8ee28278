"""The stated limits on input, each well above real use."""

MAX_LETTERS = 64  # in a word
MAX_WORDS = 5_000_000  # in a list
MAX_LIST_BYTES = 128 * 2**20  # of a list's file, packed or unpacked
MAX_JSON_BYTES = 32 * 2**20  # of a request
MAX_JSON_FIELDS = 500_000  # in a request, with its arrays and objects
MAX_JSON_VALUES = MAX_WORDS + MAX_JSON_FIELDS
MAX_STORED_BYTES = 2**20  # of a request without its list, which every step of its job reads
MAX_SECONDS = 30 * 24 * 3600  # of a job's budget, extensions included
MAX_BATCH = 10_000  # requests
