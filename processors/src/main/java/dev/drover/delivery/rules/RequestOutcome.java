package dev.drover.delivery.rules;

import dev.drover.core.CanonicalJson;
import dev.drover.core.HeaderCases;
import dev.drover.core.Problem;
import dev.drover.core.WireName;
import dev.drover.core.copy.JobRun;
import dev.drover.delivery.fields.UnknownFields;
import java.util.List;

/** What came of an {@link Action.Call}. A refusal is an outcome like any other, and no exception. */
@HeaderCases("DroverRequestOutcome")
public sealed interface RequestOutcome {
    /** The edge took the write. The watch will show it, at this resource version or a later one. */
    @WireName("Written")
    record Written(long version) implements RequestOutcome {}

    @WireName("TakenOver")
    record TakenOver(String uid, String resourceVersion) implements RequestOutcome {}

    /** A Create met an object. */
    @WireName("NameTaken")
    record NameTaken() implements RequestOutcome {}

    @WireName("Found")
    record Found(CanonicalJson object) implements RequestOutcome {}

    @WireName("Absent")
    record Absent() implements RequestOutcome {}

    /** The edge finds nothing wrong with the copy itself. */
    @WireName("Vetted")
    record Vetted() implements RequestOutcome {}

    @WireName("Surveyed")
    record Surveyed(List<CascadeCheck.Item> items) implements RequestOutcome {}

    /** The edge's history shows that no request to create the Job has landed. */
    @WireName("JobNeverCreated")
    record JobNeverCreated() implements RequestOutcome {}

    /** The edge's history shows the Job, or no longer goes back far enough. The run has its end, if that was shown. */
    @WireName("JobMayHaveRun")
    record JobMayHaveRun(JobRun run) implements RequestOutcome {}

    /** The object is no longer the one that was seen. */
    @WireName("Stale")
    record Stale() implements RequestOutcome {}

    /** There is no telling whether the edge acted on the request. */
    @WireName("Unanswered")
    record Unanswered(Problem problem) implements RequestOutcome {}

    /** The edge lacks something that it was thought to have, or would not take the request now. */
    @WireName("Lacking")
    record Lacking(Action.Need need, Problem problem) implements RequestOutcome {}

    /** An update would change what cannot be changed, and the copy may be made anew instead. */
    @WireName("Immutable")
    record Immutable() implements RequestOutcome {}

    /** An apply would leave these fields of the copy beside the render's, and the edge refuses the combination. */
    @WireName("Obstructed")
    record Obstructed(List<String> pointers) implements RequestOutcome {}

    /** The edge does not know some of the render's fields, and the copy may go without them. */
    @WireName("Unrecognised")
    record Unrecognised(Problem problem) implements RequestOutcome {}

    @WireName("SchemaRead")
    record SchemaRead(UnknownFields unknown) implements RequestOutcome {}

    /** The fields are those that the edge found invalid, if it names any. */
    @WireName("Refused")
    record Refused(Problem problem, List<String> fields) implements RequestOutcome {}
}
