import shutil

import numpy as np
import pytest
import trimesh
from PIL import Image

from cabtime_core.errors import InputError
from cabtime_levels.catalogue import LIBRARY, load_level


@pytest.fixture
def folder(tmp_path):
    """A user's copy of the yard and its truck, each naming a model beside it: a magenta box, 1 m high in glTF's y."""
    box = trimesh.creation.box((3, 1, 2))
    box.unmerge_vertices()
    material = trimesh.visual.material.PBRMaterial(
        baseColorTexture=Image.new("RGB", (4, 4), "#ff00ff"), metallicFactor=0
    )
    box.visual = trimesh.visual.TextureVisuals(np.zeros((len(box.vertices), 2)), material)
    (tmp_path / "bøx.glb").write_bytes(box.export(file_type="glb", include_normals=False))
    prop = '{ kind = "stack", at_m = [-27, -11], size_m = [4, 2, 3], model = "bøx.glb" },'
    level = LIBRARY.find("level", "yard").read_text("utf-8").replace("props = [", f"props = [{prop}")
    (tmp_path / "mine.toml").write_text(level, "utf-8")
    truck = shutil.copy(LIBRARY.find("machine", "study-20"), tmp_path / "truck.toml")
    truck.write_text(truck.read_text("utf-8") + '\n[models]\nchassis = "bøx.glb"\n', "utf-8")
    return tmp_path


def test_a_model_stands_in_a_level_at_its_props_size_and_with_its_texture(build, folder, drawn, picture):
    scene = build(load_level(str(folder / "mine.toml")))
    points = drawn(scene.root.find("model"), scene.root)
    assert np.array((points.min(axis=0), points.max(axis=0))) == pytest.approx(np.array(((-29, -12, 0), (-25, -10, 3))))
    scene.showcase(0)
    red, green, blue = picture().transpose(2, 0, 1)
    assert ((red > 2 * green + 60) & (blue > 2 * green + 60)).mean() > 0.02


def test_a_model_replaces_a_part_at_its_own_size(build, folder, drawn):
    chassis = build(load_level("yard", str(folder / "truck.toml"))).root.find("chassis")
    assert np.ptp(drawn(chassis, chassis), axis=0) == pytest.approx((3, 2, 1))


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda data: None, "there is no model"),
        (lambda data: b"", "is not a .glb"),
        (lambda data: b"solid cube\n" * 9, "is not a .glb"),
        (lambda data: data[:-40], "is cut short"),
        (lambda data: data[:30] + b"\xff" * 20 + data[50:], "is damaged"),
        (lambda data: data.replace(b'"POSITION"', b'"POSITIOM"'), "bøx.glb"),
        (lambda data: data.replace(b'"count":36', b'"count":99'), "is damaged"),
    ],
)
def test_a_missing_or_damaged_model_is_named(build, base, folder, damage, cause):
    model = folder / "bøx.glb"
    data = damage(model.read_bytes())
    model.unlink() if data is None else model.write_bytes(data)
    with pytest.raises(InputError) as refusal:
        build(load_level(str(folder / "mine.toml")))
    assert "bøx.glb" in str(refusal.value) and cause in str(refusal.value)
    assert base.render.find("scene").is_empty()
