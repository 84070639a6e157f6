# The functions that this folder's rules call.


def shown_in_docs(_):
    real = [name for name in FACE_SETS if not face_catalogue.is_simulated(name)]
    if [face_catalogue.tier(name) for name in real] != ["public"] * len(
        FACE_SETS
    ) or GENRES != "blip10000-42":
        used = ", ".join([*FACE_SETS, GENRES])
        raise WorkflowError(f"the docs show the public data, not {used}; see the fetch target")
    return SHOWN
