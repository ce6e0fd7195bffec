package dev.drover.preview;

import dev.drover.core.CanonicalJson;
import java.util.Locale;

/**
 * The create, update, delete or release that Drover would send for one copy. It holds no value of a Secret.
 *
 * @param before the fields that an update can change, as the edge has them; otherwise empty
 * @param after the fields that a create or update sends
 * @param remark what the verb alone does not tell; may be empty
 * @param hold why a gate holds the change back; empty if none does
 */
public record PlannedChange(Verb verb, CanonicalJson before, CanonicalJson after, String remark, String hold) {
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

    static PlannedChange of(Verb verb, String remark) {
        return new PlannedChange(verb, CanonicalJson.EMPTY, CanonicalJson.EMPTY, remark, "");
    }

    PlannedChange withRemark(String more) {
        return new PlannedChange(verb, before, after, remark.isEmpty() ? more : remark + "; " + more, hold);
    }

    PlannedChange heldBy(String cause) {
        return new PlannedChange(verb, before, after, remark, cause);
    }

    public boolean isHeld() {
        return !hold.isEmpty();
    }
}
