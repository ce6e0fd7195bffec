package dev.drover.status;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.model.Document;
import dev.drover.model.HubObject;
import dev.drover.model.Json;
import dev.drover.model.Report;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Computes a hub object's status from the reports of its current targets, and from nothing older. */
public final class StatusFold {
    private static final String OBSERVED = "observedGeneration";
    private static final Set<String> REPLICATED =
            Set.of("Deployment.apps", "StatefulSet.apps", "ReplicaSet.apps", "ReplicationController");

    private StatusFold() {}

    /**
     * The status to write; then what to write instead if the hub refuses it, as a schema with required fields may.
     *
     * @param hasSubresource if not, each write raises the generation, so no observedGeneration could be true
     */
    public static List<Document> candidates(
            HubObject object, List<Report> reports, boolean hasSubresource, Instant now) {
        List<Target> targets =
                reports.stream().map(Target::of).sorted(Target.STRENGTH).toList();
        ObjectNode previous = object.status().tree();
        String kind = object.key().kind().toString();
        if (kind.equals("Job.batch")) {
            return List.of(Document.of(JobFold.fold(previous, targets, now)));
        }
        ArrayNode conditions = ConditionFold.fold(targets, previous, now);
        List<ObjectNode> statuses = new ArrayList<>();
        if (REPLICATED.contains(kind)) {
            long replicas = object.content().tree().at("/spec/replicas").asLong();
            statuses.add(with(conditions, WorkloadFold.replicated(replicas, targets)));
        } else if (kind.equals("DaemonSet.apps")) {
            statuses.add(with(conditions, WorkloadFold.daemonSet(targets)));
        } else {
            if (targets.size() == 1 && targets.get(0).report().isCurrent()) {
                statuses.add(targets.get(0).status().deepCopy());
            } else {
                statuses.add(with(conditions, CommonFold.fold(targets)));
            }
            if (!targets.isEmpty()
                    && targets.stream().allMatch(target -> target.report().isCurrent())) {
                statuses.add(with(conditions, targets.get(0).status().deepCopy()));
            }
        }
        statuses.forEach(status -> translateGenerations(status, hasSubresource ? object : null, targets));
        return Stream.concat(statuses.stream().map(Document::of), Stream.of(Document.EMPTY))
                .distinct()
                .toList();
    }

    private static ObjectNode with(ArrayNode conditions, ObjectNode status) {
        if (status.path("conditions").isArray()) {
            status.remove("conditions");
        }
        return conditions.isEmpty() ? status : status.set("conditions", conditions.deepCopy());
    }

    /** An edge's generations mean nothing on the hub. The hub's own is observed once every edge's is. */
    private static void translateGenerations(ObjectNode status, @Nullable HubObject object, List<Target> targets) {
        boolean isObserved = targets.stream().allMatch(target -> target.report().isObserved());
        long generation = object == null ? 0 : object.generation() - (isObserved ? 0 : 1);
        if (targets.stream().anyMatch(target -> target.lastStatus().has(OBSERVED))) {
            status.put(OBSERVED, 0);
        }
        Stream.concat(Stream.of(status), status.path("conditions").valueStream())
                .filter(part -> part.path(OBSERVED).isNumber())
                .map(ObjectNode.class::cast)
                .forEach(part -> {
                    if (object == null) {
                        part.remove(OBSERVED);
                    } else {
                        part.put(OBSERVED, Math.max(0, generation));
                    }
                });
    }

    /** Whether writing a status would change nothing. A built-in kind stores a zero and an absent field alike. */
    public static boolean isStored(Document status, HubObject object, boolean isCustom) {
        return status.equals(object.status())
                || (!isCustom
                        && withoutZeros(status.tree())
                                .equals(withoutZeros(object.status().tree())));
    }

    private static JsonNode withoutZeros(JsonNode value) {
        value.forEach(StatusFold::withoutZeros);
        if (value instanceof ObjectNode object) {
            object.removeIf(field -> Json.isHollow(field) || (field.isNumber() && field.asDouble() == 0));
        }
        return value;
    }
}
