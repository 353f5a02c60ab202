import pytest

from clickalign.errors import UserError
from clickalign.run.faults import explained


def test_a_message_raised_on_an_executor_arrives_alone(spark):
    def refuse(_):
        raise UserError("Mend the file.")

    with pytest.raises(UserError, match=r"^Mend the file\.$"), explained("in stage build"):
        spark.range(1).mapInArrow(refuse, "id long").collect()


def test_a_full_heap_names_the_setting(spark):
    with (
        pytest.raises(UserError, match=r"out of memory in stage mine\. Raise spark\.memory"),
        explained("in stage mine"),
    ):
        spark.sparkContext._jvm.java.nio.ByteBuffer.allocate(2**31 - 1)


def test_an_unknown_fault_keeps_its_traceback(spark):
    with pytest.raises(Exception, match="UNRESOLVED_COLUMN") as raised, explained("in stage mine"):
        spark.range(1).select("absent")
    assert not isinstance(raised.value, UserError)
