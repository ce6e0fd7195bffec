package dev.drover.delivery.rules;

import dev.drover.core.CanonicalJson;
import dev.drover.core.Problem;
import dev.drover.core.copy.JobRun;
import dev.drover.delivery.fields.UnknownFields;
import java.util.List;

/** What came of an {@link Action.Call}. A refusal is an outcome like any other, and no exception. */
public sealed interface RequestOutcome {
    /** The edge took the write. The watch will show it, at this resource version or a later one. */
    record Written(long version) implements RequestOutcome {}

    record TakenOver(String uid, String resourceVersion) implements RequestOutcome {}

    /** A Create met an object. */
    record NameTaken() implements RequestOutcome {}

    record Found(CanonicalJson object) implements RequestOutcome {}

    record Absent() implements RequestOutcome {}

    /** The edge finds nothing wrong with the copy itself. */
    record Vetted() implements RequestOutcome {}

    record Surveyed(List<CascadeCheck.Item> items) implements RequestOutcome {}

    /** The edge's history shows that no request to create the Job has landed. */
    record JobNeverCreated() implements RequestOutcome {}

    /** The edge's history shows the Job, or no longer goes back far enough. The run has its end, if that was shown. */
    record JobMayHaveRun(JobRun run) implements RequestOutcome {}

    /** The object is no longer the one that was seen. */
    record Stale() implements RequestOutcome {}

    /** There is no telling whether the edge acted on the request. */
    record Unanswered(Problem problem) implements RequestOutcome {}

    /** The edge lacks something that it was thought to have, or would not take the request now. */
    record Lacking(Action.Need need, Problem problem) implements RequestOutcome {}

    /** An update would change what cannot be changed, and the copy may be made anew instead. */
    record Immutable() implements RequestOutcome {}

    /** An apply would leave these fields of the copy beside the render's, and the edge refuses the combination. */
    record Obstructed(List<String> pointers) implements RequestOutcome {}

    /** The edge does not know some of the render's fields, and the copy may go without them. */
    record Unrecognised(Problem problem) implements RequestOutcome {}

    record SchemaRead(UnknownFields unknown) implements RequestOutcome {}

    /** The fields are those that the edge found invalid, if it names any. */
    record Refused(Problem problem, List<String> fields) implements RequestOutcome {}
}
