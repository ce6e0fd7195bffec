package dev.drover.kubestellar;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.model.Json;
import dev.drover.model.StatusWish;
import java.util.List;
import java.util.stream.Stream;

/**
 * What clauses ask for an object, beyond sending it.
 *
 * @param collectors sorted
 */
record Modulation(boolean isCreateOnly, boolean wantsSingleton, boolean wantsMulti, List<String> collectors) {
    static final Modulation NONE = new Modulation(false, false, false, List.of());

    static final String CREATE_ONLY = "createOnly";
    static final String SINGLETON = "wantSingletonReportedState";
    static final String MULTI = "wantMultiWECReportedState";
    static final String COLLECTORS = "statusCollectors";

    static Modulation of(JsonNode clause) {
        return new Modulation(
                clause.path(CREATE_ONLY).asBoolean(),
                clause.path(SINGLETON).asBoolean(),
                clause.path(MULTI).asBoolean(),
                sorted(Stream.of(clause, clause.path("statusCollection")) // Where release 0.25 had them.
                        .flatMap(part -> Json.strings(part.path(COLLECTORS)).stream())));
    }

    private static List<String> sorted(Stream<String> names) {
        return names.distinct().sorted().toList();
    }

    Modulation or(Modulation other) {
        if (other.equals(NONE) || equals(NONE)) {
            return equals(NONE) ? other : this;
        }
        return new Modulation(
                isCreateOnly || other.isCreateOnly,
                wantsSingleton || other.wantsSingleton,
                wantsMulti || other.wantsMulti,
                sorted(Stream.concat(collectors.stream(), other.collectors.stream())));
    }

    StatusWish statusWish() {
        if (wantsMulti) {
            return StatusWish.OF_ANY_EDGES;
        }
        return wantsSingleton ? StatusWish.OF_ONE_EDGE : StatusWish.NEVER;
    }

    /** Whether anything is to come back to the hub. */
    boolean wantsReturn() {
        return wantsSingleton || wantsMulti || !collectors.isEmpty();
    }

    /** Adds what is set to an entry of a Binding. */
    void putInto(ObjectNode entry) {
        entry.put(CREATE_ONLY, isCreateOnly).put(SINGLETON, wantsSingleton).put(MULTI, wantsMulti);
        entry.removeIf(field -> field.isBoolean() && !field.asBoolean());
        collectors.forEach(name -> entry.withArrayProperty(COLLECTORS).add(name));
    }
}
