"""Our 8-bit encoders against transformers' own."""

from dataclasses import replace

import numpy as np
import pytest

from emohelp import InputError
from emohelp.audio import files, speech
from emohelp.cache import file_digest
from emohelp.errors import UnavailableError
from emohelp.pretrained import encoder, hub, w2vbert, whisper


@pytest.fixture(scope="module")
def samples(emodb_files):
    return speech.trim(files.read(emodb_files[0]))[0]


def assert_alike(ours, theirs, least):
    for own, other in zip(ours, theirs, strict=True):
        moving = [(layer - layer.mean(axis=0)).ravel() for layer in (own, other[0].numpy())]
        assert np.corrcoef(moving)[0, 1] > least


def test_whisper(standard, encoder_model, samples):
    import torch
    from transformers import WhisperFeatureExtractor, WhisperModel

    mel = WhisperFeatureExtractor()(samples, sampling_rate=16000, padding="longest").input_features
    np.testing.assert_allclose(whisper.log_mel(samples), mel[0], atol=1e-3)
    model = WhisperModel.from_pretrained(whisper.ENCODER.name, revision=whisper.ENCODER.revision)
    with torch.inference_mode():
        theirs = encoder.whisper_layers(model.encoder, torch.tensor(mel))
    kept = theirs[whisper.FIRST_LAYER : whisper.LAST_LAYER + 1]
    assert_alike(whisper.ENCODER.states(whisper.log_mel(samples)), kept, 0.9)


@pytest.fixture
def small_conformer(encoder_model, tmp_path, monkeypatch):
    """w2v-BERT's design with random weights, in a folder that stands in for the hub."""
    import torch
    from transformers import SeamlessM4TFeatureExtractor, Wav2Vec2BertConfig, Wav2Vec2BertModel

    torch.manual_seed(0)
    size = {"hidden_size": 128, "num_attention_heads": 2, "intermediate_size": 256}
    model = Wav2Vec2BertModel(
        Wav2Vec2BertConfig(num_hidden_layers=2, initializer_range=0.1, **size)
    )
    for part in (model, SeamlessM4TFeatureExtractor()):
        part.save_pretrained(folder := tmp_path / "w2v-bert-2.0")
    for name, value in {"FIRST_LAYER": 1, "LAST_LAYER": 2, "HEADS": 2, "WIDTH": 128}.items():
        monkeypatch.setattr(w2vbert, name, value)
    monkeypatch.setenv("EMOHELP_DATA", str(tmp_path))
    monkeypatch.setattr("huggingface_hub.constants.HF_ASSETS_CACHE", str(tmp_path / "assets"))
    return model.eval(), folder


def test_w2v_bert_from_a_folder(samples, small_conformer):
    import torch

    model, folder = small_conformer
    ours = replace(w2vbert.ENCODER, sha256=file_digest(folder / "model.safetensors"))
    inputs = w2vbert.filterbanks(samples)
    with torch.inference_mode():
        theirs = model(torch.tensor(inputs[None]), output_hidden_states=True).hidden_states[1:]
    assert_alike(ours.states(inputs), theirs, 0.99)
    assert encoder.pooled_layers(samples, str(folder)).shape == (2, 3, 128)


def test_other_weights_than_the_pinned_ones_are_refused(small_conformer):
    with pytest.raises(InputError, match="not the weights of facebook/w2v-bert-2.0"):
        hub.weights_of(w2vbert.ENCODER)


def test_without_the_hub_the_error_names_the_folder(monkeypatch, capsys):
    def unreachable(*_, **__):
        raise ConnectionError

    monkeypatch.setattr("huggingface_hub.hf_hub_download", unreachable)
    with pytest.raises(UnavailableError, match="folder named whisper-small"):
        hub.weights_of(replace(whisper.ENCODER, revision="0" * 40))
    assert "967 MB" in capsys.readouterr().err
