import importlib

from phrasemill.kernels import is_compiled


def test_asking_whether_a_kernel_is_compiled_compiles_nothing(tmp_path, monkeypatch):
    source = "from phrasemill.kernels import kernel\n@kernel\ndef twice(n):\n    return 2 * n\n"
    (tmp_path / "doubling.py").write_text(source)
    monkeypatch.syspath_prepend(tmp_path)
    module = importlib.import_module("doubling")
    assert not is_compiled(lambda: module.twice(2))
    assert module.twice.signatures == []
    assert module.twice(2) == 4
    assert is_compiled(lambda: importlib.reload(module).twice(2))
