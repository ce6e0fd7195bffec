package dev.drover.delivery.rules;

import dev.drover.core.CanonicalJson;
import dev.drover.core.HeaderCases;
import dev.drover.core.Problem;
import dev.drover.core.WireName;
import dev.drover.core.copy.JobRun;
import dev.drover.delivery.fields.UnknownFields;
import java.util.List;

/** The result of one request to an edge. A refusal is a result like any other, and is not thrown as an exception. */
@HeaderCases("DroverRequestOutcome")
public sealed interface RequestOutcome {
    /** The edge accepted the write. The watch will show it, at this resource version or a later one. */
    @WireName("Written")
    record Written(long version) implements RequestOutcome {}

    @WireName("TakenOver")
    record TakenOver(String uid, String resourceVersion) implements RequestOutcome {}

    /** A create found that an object of that name exists. */
    @WireName("NameTaken")
    record NameTaken() implements RequestOutcome {}

    @WireName("Found")
    record Found(CanonicalJson object) implements RequestOutcome {}

    @WireName("Absent")
    record Absent() implements RequestOutcome {}

    /** A dry run found nothing wrong with the copy itself. */
    @WireName("Vetted")
    record DryRunPassed() implements RequestOutcome {}

    @WireName("Surveyed")
    record ContentsListed(List<CascadeCheck.Item> items) implements RequestOutcome {}

    /** The edge's watch history shows that no request to create the Job has succeeded. */
    @WireName("JobNeverCreated")
    record JobNeverCreated() implements RequestOutcome {}

    /** The watch history shows the Job, or has expired. The run has the Job's final status, if the history has it. */
    @WireName("JobMayHaveRun")
    record JobMayHaveRun(JobRun run) implements RequestOutcome {}

    /** A precondition failed, because the object has changed since it was observed. */
    @WireName("Stale")
    record Stale() implements RequestOutcome {}

    /** No response came, so the edge may or may not have acted on the request. */
    @WireName("Unanswered")
    record NoResponse(Problem problem) implements RequestOutcome {}

    /** The edge lacks something that the copy needs, such as its Namespace, or cannot take the request at present. */
    @WireName("Lacking")
    record PrerequisiteMissing(Action.Need need, Problem problem) implements RequestOutcome {}

    /** The update would change an immutable field, and the copy may be recreated instead. */
    @WireName("Immutable")
    record Immutable() implements RequestOutcome {}

    /** An apply would keep these live fields beside the rendered ones, and the edge refuses that combination. */
    @WireName("Obstructed")
    record FieldsConflict(List<String> pointers) implements RequestOutcome {}

    /** The edge does not know some of the rendered fields, and the copy may be sent without them. */
    @WireName("Unrecognised")
    record FieldsUnknown(Problem problem) implements RequestOutcome {}

    @WireName("SchemaRead")
    record SchemaRead(UnknownFields unknown) implements RequestOutcome {}

    /** The edge refused the request. The fields are those that it found invalid, if it names any. */
    @WireName("Refused")
    record Refused(Problem problem, List<String> fields) implements RequestOutcome {}
}
