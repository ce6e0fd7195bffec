package dev.drover.delivery.rules;

import dev.drover.core.copy.DesiredState;
import dev.drover.delivery.fields.UnknownFields;
import java.util.List;

/**
 * What an edge's responses have shown about one render, which changes how the next request for it is made.
 *
 * @param hash the hash of the render
 * @param conflicting JSON pointers to the live fields that the edge refuses in combination with the rendered ones
 * @param unknown the fields that the edge's schema lacks; {@link UnknownFields#NONE} until the schema has been read
 * @param conflicts how many writes in a row have failed because the copy had changed since it was observed
 */
public record EdgeFeedback(String hash, List<String> conflicting, UnknownFields unknown, int conflicts) {
    public static final EdgeFeedback NONE = new EdgeFeedback("", List.of(), UnknownFields.NONE, 0);

    private static final int CONFLICTS_OF_A_BUSY_COPY = 3;

    /** Whether the copy changes faster than a request can follow, as when a controller keeps writing its status. */
    boolean isCopyBusy() {
        return conflicts >= CONFLICTS_OF_A_BUSY_COPY;
    }

    /** This feedback if it is about the render in a desired state, or else none. */
    public EdgeFeedback about(DesiredState desired) {
        return desired instanceof DesiredState.Put put && put.hash().equals(hash) ? this : NONE;
    }

    /** The feedback after one more response. A refusal resets it, so that the next attempt starts afresh. */
    public EdgeFeedback after(DesiredState desired, RequestOutcome outcome) {
        if (!(desired instanceof DesiredState.Put put) || outcome instanceof RequestOutcome.Refused) {
            return NONE;
        }
        EdgeFeedback known = about(put);
        if (outcome instanceof RequestOutcome.FieldsConflict conflict) {
            return new EdgeFeedback(put.hash(), conflict.pointers(), known.unknown, 0);
        }
        if (outcome instanceof RequestOutcome.SchemaRead read) {
            return new EdgeFeedback(put.hash(), known.conflicting, read.unknown(), known.conflicts);
        }
        if (outcome instanceof RequestOutcome.Stale) {
            return new EdgeFeedback(put.hash(), known.conflicting, known.unknown, known.conflicts + 1);
        }
        return outcome instanceof RequestOutcome.Written && (!known.conflicting.isEmpty() || known.conflicts > 0)
                ? new EdgeFeedback(put.hash(), List.of(), known.unknown, 0)
                : known;
    }

    public boolean hasReadSchema() {
        return !unknown.equals(UnknownFields.NONE);
    }

    /** The fields to leave out of the copy. */
    UnknownFields omittedFrom(DesiredState.Put put) {
        return put.options().omitsUnknownFields() ? unknown : UnknownFields.NONE;
    }
}
