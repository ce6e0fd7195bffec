package dev.drover.collect.rules;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.core.CanonicalJson;
import dev.drover.core.HubObject;
import dev.drover.core.Json;
import dev.drover.core.ObjectKey;
import dev.drover.core.Problem;
import dev.drover.core.ProblemReason;
import dev.drover.spi.HubWrite;
import java.util.List;
import java.util.Optional;

/**
 * Decides the next write for one mirror.
 *
 * @param isObserving whether Drover runs with {@code --observe}, and so only says what it would write
 */
public record MirrorPlanner(MirrorFormat format, boolean isObserving) {
    /**
     * The state of one mirror's place on the hub.
     *
     * @param stored the whole object under the mirror's name, whoever owns it
     */
    public record Place(Optional<HubObject> stored, Optional<HubObject> namespace, MirrorLimits limits) {}

    /** The write, and what keeps the mirror from being right. With {@link HubWrite.Wait}, the plan must be repeated. */
    public record Plan(HubWrite write, Optional<Problem> problem) {
        static final Plan NOTHING = new Plan(new HubWrite.None(), Optional.empty());

        static Plan refused(Problem problem) {
            return new Plan(new HubWrite.None(), Optional.of(problem));
        }

        static Plan waitingFor(ObjectKey deleted) {
            Problem problem = CollectProblems.of(ProblemReason.HELD, deleted + " is being deleted on the hub");
            return new Plan(new HubWrite.Wait(), Optional.of(problem));
        }
    }

    public Plan plan(MirrorKey key, Original original, Place place) {
        if (original instanceof Original.Unknown unknown) {
            return new Plan(new HubWrite.None(), unknown.problem());
        }
        if (original instanceof Original.Wanted wanted) {
            return place.stored()
                    .map(stored -> planChange(wanted, stored, place.limits()))
                    .orElseGet(() -> planCreation(key, wanted, place));
        }
        return place.stored()
                .filter(stored -> format.owns(stored) && !stored.isDeleting())
                .map(stored -> unlessObserving(new HubWrite.Delete(stored, List.of()), "delete"))
                .orElse(Plan.NOTHING);
    }

    private Plan planCreation(MirrorKey key, Original.Wanted wanted, Place place) {
        Optional<Problem> refusal = place.limits().refusal(wanted.bytes());
        if (refusal.isPresent()) {
            return Plan.refused(refusal.get());
        }
        ObjectKey namespace = MirrorKey.namespaceOf(key.edge());
        if (place.namespace().filter(HubObject::isDeleting).isPresent()) {
            return Plan.waitingFor(namespace);
        }
        HubWrite creation = place.namespace().isEmpty()
                ? new HubWrite.Create(namespace, CanonicalJson.of(format.namespace(key.edge())), List.of())
                : new HubWrite.Create(key.mirror(), wanted.mirror(), List.of());
        return unlessObserving(creation, "create");
    }

    private Plan planChange(Original.Wanted wanted, HubObject stored, MirrorLimits limits) {
        if (!format.owns(stored)) {
            return Plan.refused(CollectProblems.conflict(stored.key()));
        }
        if (stored.isDeleting()) {
            return Plan.waitingFor(stored.key());
        }
        HubWrite patch = HubWrite.Patch.toward(wanted.mirror().tree(), MirrorFormat.MANAGED_PARTS, stored, List.of());
        boolean mustReplace = mustReplace(stored.content().tree());
        if (patch instanceof HubWrite.None && !mustReplace) {
            return Plan.NOTHING;
        }
        return limits.refusal(wanted.bytes())
                .map(Plan::refused)
                .orElseGet(
                        () -> unlessObserving(mustReplace ? new HubWrite.Delete(stored, List.of()) : patch, "update"));
    }

    /** No write can change a Secret's type, or make an object mutable again. The next plan creates the mirror anew. */
    private static boolean mustReplace(JsonNode mirror) {
        return mirror.path("immutable").asBoolean()
                || (mirror.has("type") && !Json.text(mirror, "type").equals(MirrorFormat.OPAQUE));
    }

    private Plan unlessObserving(HubWrite write, String verb) {
        String cause = "Drover runs with --observe, and would " + verb + " the mirror";
        return isObserving
                ? Plan.refused(CollectProblems.of(ProblemReason.HELD, cause))
                : new Plan(write, Optional.empty());
    }
}
