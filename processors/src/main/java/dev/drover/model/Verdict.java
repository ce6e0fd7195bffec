package dev.drover.model;

import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/** Whether the hub wants a copy. */
public sealed interface Verdict {
    /**
     * Without claims, it is a Namespace that only its contents need.
     *
     * @param share this edge's replicas, if the object's are divided
     */
    record Wanted(HubObject source, List<Claim> claims, Terms terms, OptionalInt share) implements Verdict {
        public Wanted(HubObject source, List<Claim> claims, Terms terms) {
            this(source, claims, terms, OptionalInt.empty());
        }

        public Recipe recipe() {
            List<ObjectKey> policies = new ArrayList<>(claims.size());
            List<Document> changes = new ArrayList<>(0);
            for (Claim claim : claims) {
                policies.add(claim.policy());
                changes.addAll(claim.changes());
            }
            return new Recipe(source.revision(), terms, List.copyOf(policies), List.copyOf(changes), share);
        }
    }

    /** Complete listings show that nothing wants it. */
    record Unwanted() implements Verdict {}

    /** The copy stays as it is. Without a problem, the answer is on its way. */
    record Unknown(@Nullable Problem problem) implements Verdict {
        public static final Unknown FOR_NOW = new Unknown(null);
        public static final Unknown NOT_IN_HELM_RECORD =
                because("it may belong to a Helm release elsewhere, whose record is missing, unreadable or lacks it");

        public static Unknown because(String cause) {
            return new Unknown(new Problem(Reason.HELD, "left as it is, because " + cause));
        }
    }
}
