from synprofile.learning.predictor import Estimate
from synprofile.profiling.model import Profile
from synprofile.reports.tables import profile_table

RATES = {"female": 0.5, "male": 0.5}


def profile(id, gender_note=None, note="no evidence"):
    chances = None if gender_note else {"female": 0.9, "male": 0.1}
    estimates = {"gender": Estimate("female", not gender_note, RATES, chances, note=gender_note)}
    estimates |= {name: Estimate(0.2, False, 0.2, None, (0, 0.4), note) for name in ("open", "stable")}
    return Profile(id, "en", 10, 100, {}, estimates, familiarity=0.42)


def test_a_missing_estimate_is_explained_once():
    unlike = "unlike the training text"
    lines = list(profile_table([profile("a"), profile("b"), profile("c", unlike, unlike)]))
    assert [line.split()[0] for line in lines] == ["author", "a", "b", "c", "There"]
    assert lines[1].split()[3:6] == ["0.42", "gender", "female"]
    assert lines[3].endswith(f"{unlike}\n")
    assert lines[4] == "There is no evidence for open (mean 0.20), stable (mean 0.20).\n"
