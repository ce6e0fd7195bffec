package dev.drover.forecast;

import dev.drover.model.Document;
import java.util.Locale;

/**
 * What the pipeline would do to one copy. It holds no value of a Secret's.
 *
 * @param before the fields that an update can change, as the edge has them; otherwise empty
 * @param after the fields that a create or update sends
 * @param remark what the verb alone does not tell; may be empty
 * @param hold why it waits; empty if it does not
 */
public record Change(Verb verb, Document before, Document after, String remark, String hold) {
    public enum Verb {
        CREATE,
        UPDATE,
        DELETE,
        RELEASE;

        public String word() {
            return name().toLowerCase(Locale.ROOT);
        }

        public String participle() {
            return word() + "d";
        }
    }

    static Change of(Verb verb, String remark) {
        return new Change(verb, Document.EMPTY, Document.EMPTY, remark, "");
    }

    Change heldBy(String cause) {
        return new Change(verb, before, after, remark, cause);
    }

    public boolean isHeld() {
        return !hold.isEmpty();
    }
}
