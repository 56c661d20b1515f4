# Trees, and the queries on them.
