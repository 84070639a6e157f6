# The functions of ../data.smk.


def fetched_files(dataset):
    """A public data set's files; none unless all are there."""
    files = [Path(RAW, dataset, source.file) for source in sources() if source.dataset == dataset]
    return files if all(file.is_file() for file in files) else []


def face_spec(wildcards):
    """The part of a user's entry that says where the data is."""
    entry = FACES["datasets"].get(wildcards.dataset)
    return entry and {key: entry[key] for key in ("layout", "path", "tracks") if key in entry}


def face_data_code(wildcards):
    loader = face_catalogue.loader_module(wildcards.dataset, face_spec(wildcards), RAW)
    return code("face_data.py", loader)
