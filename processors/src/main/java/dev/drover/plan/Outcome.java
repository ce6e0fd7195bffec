package dev.drover.plan;

import dev.drover.model.Document;
import dev.drover.model.Problem;
import dev.drover.model.Run;
import java.util.List;

/** What came of an {@link Action.Call}. A refusal is an outcome like any other, and no exception. */
public sealed interface Outcome {
    /** The edge took the write. The watch will show it, at this resource version or a later one. */
    record Written(long version) implements Outcome {}

    record TakenOver(String uid, String resourceVersion) implements Outcome {}

    /** A Create met an object. */
    record NameTaken() implements Outcome {}

    record Found(Document object) implements Outcome {}

    record Absent() implements Outcome {}

    /** The edge finds nothing wrong with the copy itself. */
    record Vetted() implements Outcome {}

    record Surveyed(List<Contents.Item> items) implements Outcome {}

    /** The edge's history shows that no request to create the Job has landed. */
    record JobNeverCreated() implements Outcome {}

    /** The edge's history shows the Job, or no longer goes back far enough. The run has its end, if that was shown. */
    record JobMayHaveRun(Run run) implements Outcome {}

    /** The object is no longer the one that was seen. */
    record Stale() implements Outcome {}

    /** There is no telling whether the edge acted on the request. */
    record Unanswered(Problem problem) implements Outcome {}

    /** The edge lacks something that it was thought to have, or would not take the request now. */
    record Lacking(Action.Need need, Problem problem) implements Outcome {}

    /** An update would change what cannot be changed, and the copy may be made anew instead. */
    record Immutable() implements Outcome {}

    /** An apply would leave these fields of the copy beside the render's, and the edge refuses the combination. */
    record Obstructed(List<String> pointers) implements Outcome {}

    /** The edge does not know some of the render's fields, and the copy may go without them. */
    record Unrecognised(Problem problem) implements Outcome {}

    record SchemaRead(UnknownFields unknown) implements Outcome {}

    /** The fields are those that the edge found invalid, if it names any. */
    record Refused(Problem problem, List<String> fields) implements Outcome {}
}
