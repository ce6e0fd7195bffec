package dev.drover.dialect.kubestellar;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.Json;
import dev.drover.spi.StatusReturnMode;
import java.util.List;
import java.util.stream.Stream;

/** The options of KubeStellar's {@code downsync} clauses: create-only, status return, and sorted status collectors. */
record DownsyncModulation(boolean isCreateOnly, boolean wantsSingleton, boolean wantsMulti, List<String> collectors) {
    static final DownsyncModulation NONE = new DownsyncModulation(false, false, false, List.of());

    static final String CREATE_ONLY = "createOnly";
    static final String SINGLETON = "wantSingletonReportedState";
    static final String MULTI = "wantMultiWECReportedState";
    static final String COLLECTORS = "statusCollectors";

    static DownsyncModulation of(JsonNode clause) {
        return new DownsyncModulation(
                clause.path(CREATE_ONLY).asBoolean(),
                clause.path(SINGLETON).asBoolean(),
                clause.path(MULTI).asBoolean(),
                sorted(Stream.of(clause, clause.path("statusCollection")) // KubeStellar 0.25 had them here.
                        .flatMap(part -> Json.strings(part.path(COLLECTORS)).stream())));
    }

    private static List<String> sorted(Stream<String> names) {
        return names.distinct().sorted().toList();
    }

    DownsyncModulation or(DownsyncModulation other) {
        if (other.equals(NONE) || equals(NONE)) {
            return equals(NONE) ? other : this;
        }
        List<String> both = sorted(Stream.concat(collectors.stream(), other.collectors.stream()));
        return new DownsyncModulation(
                isCreateOnly || other.isCreateOnly,
                wantsSingleton || other.wantsSingleton,
                wantsMulti || other.wantsMulti,
                both);
    }

    StatusReturnMode returnMode() {
        if (wantsMulti) {
            return StatusReturnMode.ANY_EDGES;
        }
        return wantsSingleton ? StatusReturnMode.SINGLE_EDGE : StatusReturnMode.NEVER;
    }

    static DownsyncModulation merge(Stream<DownsyncModulation> all) {
        return all.reduce(NONE, DownsyncModulation::or);
    }

    /** Whether any status is to return to the hub. */
    boolean wantsReturn() {
        return wantsSingleton || wantsMulti || !collectors.isEmpty();
    }

    /** Adds the options that are set to an entry of a Binding. */
    void putInto(ObjectNode entry) {
        entry.put(CREATE_ONLY, isCreateOnly).put(SINGLETON, wantsSingleton).put(MULTI, wantsMulti);
        entry.removeIf(field -> field.isBoolean() && !field.asBoolean());
        collectors.forEach(name -> entry.withArrayProperty(COLLECTORS).add(name));
    }
}
