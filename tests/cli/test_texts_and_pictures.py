import shutil
import subprocess
import sys
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from PIL import Image

from pairclust.embedding import embed_texts, open_picture

TOPICS = ["my parcel was never delivered", "please reset the forgotten password"]
ENDS = ["today", "again", "this week", "sadly", "as I said", "on Monday", "once more", "thanks"]
TEXTS = [f"{topic}, {end}" for topic, end in product(TOPICS, ENDS)]


@pytest.fixture(autouse=True)
def empty_cache(command, tmp_path, monkeypatch):
    monkeypatch.setattr("pairclust.embedding.user_cache_path", lambda *_, **__: tmp_path)


@pytest.fixture
def photos():
    Path("photos/more").mkdir(parents=True)
    for number, colour in product(range(5), ("red", "blue")):
        picture = Image.new("RGB", (60, 40), colour)
        picture.paste("white", (0, 0, 5 + number, 5))
        picture.save(
            f"photos/{'more/' * (number > 2)}{colour}{number}.{'PNG' if number else 'jpg'}"
        )


def clusters():
    return pd.read_csv("out.csv", index_col=0)["cluster"]


@pytest.mark.parametrize("options", ["", "--text body"])
@pytest.mark.parametrize("index", [False, True])
def test_texts_are_told_by_their_words(command, options, index):
    pd.DataFrame({"body": TEXTS}).to_csv("tickets.csv", index=index)
    outcome = command(f"cluster tickets.csv {options} --model tfidf -k 2 -o out.csv")
    assert clusters().tolist() == [0] * 8 + [1] * 8
    assert "words: delivered parcel" in outcome.out
    assert f'"{TOPICS[1]}, ' in outcome.out


def test_without_the_extra_the_error_says_what_to_install(command, monkeypatch):
    monkeypatch.setattr("pairclust.embedding.find_spec", lambda name: None)
    pd.DataFrame({"body": TEXTS}).to_csv("tickets.csv")
    assert "pip install '.[embed]'" in command("cluster tickets.csv -o out.csv").err


def test_only_new_content_is_embedded(monkeypatch):
    seen = []

    def encode(texts):
        seen.extend(texts)
        return [[len(text), 4.0] for text in texts]

    monkeypatch.setattr("pairclust.embedding._loaded", lambda *_: encode)
    embed_texts(["abc", "d", "abc"])
    np.testing.assert_allclose(embed_texts(["", "abc"]), [[0, 1], [0.6, 0.8]])
    embed_texts(["d"], "another/model")
    assert seen == ["d", "abc", "", "d"]


def test_a_picture_is_opened_as_it_is_meant_to_be_seen():
    exif = Image.Exif()
    exif[0x0112] = 6  # To be turned a quarter clockwise.
    Image.fromarray(np.uint8([[0, 255]])).save("turned.png", exif=exif)
    Image.fromarray(np.uint16([[1000], [4000]])).save("deep.tiff")
    Image.new("RGBA", (1, 2)).save("clear.png")
    for name, greys in ("turned.png", [0, 255]), ("deep.tiff", [63, 255]), ("clear.png", [255] * 2):
        assert np.array(open_picture(Path(name)))[:, 0, 0].tolist() == greys


def test_a_folder_of_pictures(command, photos):
    pytest.importorskip("sentence_transformers", reason="needs the extra embed")
    Path("photos/notes.txt").write_text("no picture")
    Path("photos/._red0.jpg").write_text("a Mac's note on a file")
    Path("photos/cut.jpg").write_bytes(Path("photos/red0.jpg").read_bytes()[:300])
    outcome = command("cluster photos -k 2 -o out.csv")
    assert "Read photos: 10 pictures; skipped 1 .txt file." in outcome.out
    assert "cut.jpg is damaged" in outcome.err
    found = clusters()
    assert (found == found["more/red4.PNG"]).tolist() == ["red" in name for name in found.index]

    shutil.copytree("photos/more", "later")
    command("assign later --from photos --clusters out.csv -o later.csv")
    later = pd.read_csv("later.csv", index_col=0)["cluster"]
    assert later.tolist() == found["more/" + later.index].tolist()


def test_the_command_line_starts_without_torch():
    program = "import sys, pairclust.files.items; sys.exit('torch' in sys.modules)"
    subprocess.run([sys.executable, "-c", program], check=True)
