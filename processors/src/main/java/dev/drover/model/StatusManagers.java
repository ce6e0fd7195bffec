package dev.drover.model;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * The field managers that own fields of a hub object's status, as its {@code managedFields} show them.
 *
 * @param hasController whether one is certainly a controller: a component of Kubernetes, or a program that also holds
 *     a finalizer on the object
 * @param routes the names of those that are users' routes
 * @param hasManualEdit whether one is a tool that people run by hand, such as kubectl
 * @param unclassified the names of the others. Only what they do next tells a controller from a single edit
 * @param lastWriter the one of those that wrote last, unless Drover has written since
 */
public record StatusManagers(
        boolean hasDrover,
        boolean hasController,
        Set<String> routes,
        boolean hasManualEdit,
        Set<String> unclassified,
        Optional<String> lastWriter) {
    private static final StatusManagers NONE = new StatusManagers(false, false, Set.of(), false, Set.of(), Optional.empty());
    private static final StatusManagers DROVER = new StatusManagers(true, false, Set.of(), false, Set.of(), Optional.empty());

    private static final Pattern CONTROLLERS = Pattern.compile(
            "kube-(controller-manager|scheduler|apiserver)|cloud-controller-manager|kubelet|kubelite|k3s.*"
                    + "|api-priority-and-fairness-config-consumer-.*");

    /** A manager that gives no name is named after its User-Agent, which in a browser starts with Mozilla. */
    private static final Pattern MANUAL_TOOLS = Pattern.compile("kubectl.*|oc|k9s|curl|Wget|HTTPie|Mozilla");

    /** Reads the {@code managedFields} of an object. */
    public static StatusManagers of(JsonNode managedFields) {
        boolean hasDrover = false;
        boolean hasController = false;
        boolean hasManualEdit = false;
        Set<String> routes = new HashSet<>();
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
            String time = entry.path("time").asText(); // A server writes it in UTC, so it sorts as text.
            if (manager.equals(Marks.MANAGER)) {
                hasDrover = true;
                droverTime = time.compareTo(droverTime) > 0 ? time : droverTime;
            } else if (manager.startsWith(Marks.ROUTE)) {
                routes.add(manager);
            } else if (MANUAL_TOOLS.matcher(manager).matches()) {
                hasManualEdit = true;
            } else if (CONTROLLERS.matcher(manager).matches() || addedFinalizer(manager, managedFields)) {
                hasController = true;
            } else {
                unclassified.add(manager);
                if (time.compareTo(lastTime) >= 0) {
                    lastTime = time;
                    lastWriter = manager;
                }
            }
        }
        // Nearly all objects share these two values.
        if (!hasController && routes.isEmpty() && !hasManualEdit && unclassified.isEmpty()) {
            return hasDrover ? DROVER : NONE;
        }
        return new StatusManagers(
                hasDrover,
                hasController,
                Set.copyOf(routes),
                hasManualEdit,
                Set.copyOf(unclassified),
                lastTime.compareTo(droverTime) >= 0 ? Optional.ofNullable(lastWriter) : Optional.empty());
    }

    /** A finalizer that came with the object's spec is from its manifest, and says nothing of who applied it. */
    private static boolean addedFinalizer(String manager, JsonNode managedFields) {
        return managedFields
                .valueStream()
                .filter(entry -> entry.path("manager").asText().equals(manager))
                .map(entry -> entry.path("fieldsV1"))
                .anyMatch(fields -> fields.path("f:metadata").has("f:finalizers") && !fields.has("f:spec"));
    }
}
