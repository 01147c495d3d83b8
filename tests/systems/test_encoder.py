import numpy as np
import pytest

from emohelp import InputError, evaluate, load, make_system, predict, save, train
from emohelp.audio import files
from emohelp.evaluation.tables import through
from emohelp.features.transcripts import with_transcripts
from emohelp.pretrained import encoder, loading, transcription


def test_on_thirty_seconds_the_layers_equal_transformers_own(encoder_model):
    import torch
    from transformers import WhisperModel

    whisper = WhisperModel.from_pretrained(encoder_model).encoder
    mel = torch.randn(1, 80, 3000, generator=torch.Generator().manual_seed(0))
    with torch.inference_mode():
        theirs = whisper(mel, output_hidden_states=True).hidden_states
        ours = encoder.whisper_layers(whisper, mel)
    torch.testing.assert_close(torch.stack(ours), torch.stack(theirs))


def test_it_recognises_real_speech_at_any_level_and_padding(encoder_model, corpus):
    table = corpus("emodb", "anger,sadness,neutral").groupby(["speaker", "emotion"]).head(2)
    system = make_system("encoder", model=encoder_model)
    plain = evaluate(table, system=system)
    changed = evaluate(table, test=through(table, "gain=-26 silence=1.3"), system=system)
    assert plain.score() > 0.9
    assert changed.predictions.predicted.tolist() == plain.predictions.predicted.tolist()


def test_a_folder_gives_the_same_model_and_survives_saving(encoder_model, synthetic, tmp_path):
    for part in loading.load(encoder_model, "AutoModel"):
        part.save_pretrained(tmp_path / "whisper")
    by_name = train(synthetic, system=make_system("encoder", model=encoder_model), augment="none")
    save(
        train(
            synthetic,
            system=make_system("encoder", model=str(tmp_path / "whisper")),
            augment="none",
        ),
        tmp_path / "m",
    )
    found = predict(synthetic.file[0], model=load(tmp_path / "m")).filter(like="p_")
    np.testing.assert_allclose(found, by_name.predict_proba(synthetic[:1]), atol=1e-4)


def test_transcripts_fill_the_gaps_and_are_cached(encoder_model, corpus, monkeypatch):
    table = corpus("ravdess").head(2).assign(text=["", "given"])
    texts = with_transcripts(table, model=encoder_model).text
    assert "door" in texts[0].lower() and texts[1] == "given"
    monkeypatch.setattr(transcription, "transcribe", None)
    assert with_transcripts(table, model=encoder_model).text.equals(texts)


def test_without_the_extra_the_error_says_which(synthetic, monkeypatch):
    monkeypatch.setenv("EMOHELP_WITHOUT", "encoder")
    with pytest.raises(InputError, match="'encoder' extra"):
        evaluate(synthetic.assign(text=""), system="salience")


def test_a_model_file_pins_its_encoder(encoder_model, synthetic, tmp_path):
    for part in loading.load(encoder_model, "AutoModel"):
        part.save_pretrained(tmp_path / "whisper")
    system = make_system("encoder", model=str(tmp_path / "whisper"))
    save(train(synthetic, system=system, augment="none"), tmp_path / "m")
    (tmp_path / "whisper" / "config.json").write_text("{}")
    with pytest.raises(InputError, match="have changed since"):
        predict(synthetic.file[0], model=tmp_path / "m")


def test_an_english_only_whisper_is_given_no_language(encoder_model, corpus, monkeypatch):
    model, _ = loading.load(encoder_model, "WhisperForConditionalGeneration")
    monkeypatch.setattr(model.generation_config, "is_multilingual", False)
    samples = files.read(corpus("ravdess").file[0])
    assert "door" in transcription.transcribe(samples, encoder_model, "english").lower()
