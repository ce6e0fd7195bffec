package dev.drover.core;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BinaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Classifies the field managers that own parts of a hub object's status, so that Drover does not fight a controller.
 *
 * @param hasDrover whether Drover is one of the managers
 * @param hasController whether a manager is certainly a controller: a component of Kubernetes, or a program that also
 *     holds a finalizer on the object
 * @param hasManualEdit whether a manager is a tool that people run by hand, such as kubectl
 * @param unclassified all other managers except users' routes. Only a later write tells a controller from a single edit
 * @param notOverwritten the unclassified managers and users' routes that wrote no earlier than Drover's last write.
 *     Ownership alone cannot tell that: an overwritten manager still owns each field whose value stayed the same
 * @param lastWriter the unclassified manager that wrote last, unless Drover has written since
 */
public record StatusManagers(
        boolean hasDrover,
        boolean hasController,
        boolean hasManualEdit,
        Set<String> unclassified,
        Set<String> notOverwritten,
        Optional<String> lastWriter) {
    private static final StatusManagers NONE =
            new StatusManagers(false, false, false, Set.of(), Set.of(), Optional.empty());
    private static final StatusManagers DROVER =
            new StatusManagers(true, false, false, Set.of(), Set.of(), Optional.empty());

    private static final Pattern CONTROLLERS = Pattern.compile(
            "kube-(controller-manager|scheduler|apiserver)|cloud-controller-manager|kubelet|kubelite|k3s.*"
                    + "|api-priority-and-fairness-config-consumer-.*");

    /** A manager that gives no name is named after its User-Agent, which in a browser starts with Mozilla. */
    private static final Pattern MANUAL_TOOLS = Pattern.compile("kubectl.*|oc|k9s|curl|Wget|HTTPie|Mozilla");

    private static final BinaryOperator<String> LATER = BinaryOperator.maxBy(Comparator.naturalOrder());

    /** Reads the {@code managedFields} of an object. */
    public static StatusManagers of(JsonNode managedFields) {
        boolean hasDrover = false;
        boolean hasController = false;
        boolean hasManualEdit = false;
        Map<String, String> times = new HashMap<>();
        Set<String> unclassified = new HashSet<>();
        String droverTime = "";
        String lastTime = "";
        String lastWriter = null;
        for (JsonNode entry : managedFields) {
            // An exported manifest brings `status: {}`, which owns no field in it.
            if (entry.at("/fieldsV1/f:status").isEmpty()) {
                continue;
            }
            String manager = entry.path("manager").asText();
            String time = entry.path("time").asText(); // Always UTC, so it sorts as text.
            if (manager.equals(Ownership.MANAGER)) {
                hasDrover = true;
                droverTime = LATER.apply(time, droverTime);
            } else if (manager.startsWith(Ownership.ROUTE)) {
                times.merge(manager, time, LATER);
            } else if (MANUAL_TOOLS.matcher(manager).matches()) {
                hasManualEdit = true;
            } else if (CONTROLLERS.matcher(manager).matches() || addedFinalizer(manager, managedFields)) {
                hasController = true;
            } else {
                unclassified.add(manager);
                times.merge(manager, time, LATER);
                if (time.compareTo(lastTime) >= 0) {
                    lastTime = time;
                    lastWriter = manager;
                }
            }
        }
        // Nearly all objects share these two values.
        if (!hasController && !hasManualEdit && times.isEmpty()) {
            return hasDrover ? DROVER : NONE;
        }
        String overwrittenBefore = droverTime;
        times.values().removeIf(time -> time.compareTo(overwrittenBefore) < 0);
        Optional<String> last = Optional.ofNullable(lastTime.compareTo(droverTime) >= 0 ? lastWriter : null);
        return new StatusManagers(
                hasDrover, hasController, hasManualEdit, Set.copyOf(unclassified), Set.copyOf(times.keySet()), last);
    }

    /** The users' routes whose status Drover has not overwritten. */
    public List<String> routes() {
        return notOverwritten.stream()
                .filter(manager -> manager.startsWith(Ownership.ROUTE))
                .toList();
    }

    /** A finalizer that came with the object's spec is from its manifest, and says nothing of who applied it. */
    private static boolean addedFinalizer(String manager, JsonNode managedFields) {
        Stream<JsonNode> own = managedFields.valueStream().filter(entry -> manager.equals(Json.text(entry, "manager")));
        return own.map(entry -> entry.path("fieldsV1"))
                .anyMatch(fields -> fields.path("f:metadata").has("f:finalizers") && !fields.has("f:spec"));
    }
}
