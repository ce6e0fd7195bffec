package dev.drover.preview;

import dev.drover.core.HubObject;
import dev.drover.core.Kind;
import dev.drover.core.ObjectKey;
import dev.drover.core.Ownership;
import dev.drover.placement.PlacementIndex;
import dev.drover.placement.rules.BuiltInExclusions;
import dev.drover.placement.rules.MatchingPolicies;
import dev.drover.spi.Policy;
import dev.drover.spi.SelectionCandidate;
import dev.drover.state.HubQueries;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Lists the hub objects that a policy's rules match but that Drover never sends, so that a chart does not arrive
 * without some of its parts unnoticed. What Kubernetes generates in every cluster is left out.
 */
public record UnsentObjects(HubQueries hub, PlacementIndex placements, HubOverlayReader reader) {
    /** The kinds that Drover does not watch, and that charts contain all the same. */
    private static final List<Kind> UNWATCHED_KINDS = List.of(
            new Kind("", "Endpoints"),
            new Kind("discovery.k8s.io", "EndpointSlice"),
            new Kind("coordination.k8s.io", "Lease"));

    private static final int MAX_NAMES = 50;
    private static final Pattern INSTALLER = Pattern.compile("kubectl.*|helm.*");

    /** A heading for each policy and reason, each followed by its objects. */
    public List<String> describe() {
        Map<String, SortedSet<ObjectKey>> byHeading = new TreeMap<>();
        allObjects().filter(this::isUnsent).flatMap(this::candidate).forEach(candidate -> {
            for (Policy policy : hub.policies().values()) {
                if (policy.matchesRule(candidate)) {
                    HubObject object = candidate.object();
                    String reason = BuiltInExclusions.reason(object, policy).orElse(BuiltInExclusions.GUARD);
                    String heading = policy.key() + " matches these, which are never sent, since " + reason + ":";
                    byHeading.computeIfAbsent(heading, same -> new TreeSet<>()).add(object.key());
                }
            }
        });
        List<String> lines = new ArrayList<>();
        byHeading.forEach((heading, keys) -> {
            lines.add(heading);
            keys.stream().limit(MAX_NAMES).forEach(key -> lines.add("- " + key));
            if (keys.size() > MAX_NAMES) {
                lines.add("- and " + (keys.size() - MAX_NAMES) + " more");
            }
        });
        return lines;
    }

    private Stream<HubObject> allObjects() {
        Map<ObjectKey, HubObject> objects = new HashMap<>();
        UNWATCHED_KINDS.stream()
                .flatMap(kind -> reader.served().find(kind).stream())
                .filter(resource -> hub.policies().values().stream().anyMatch(each -> each.mightSelect(resource)))
                // A user who may not list such a kind still gets the plan, which its objects are no part of.
                .flatMap(resource ->
                        reader.server().list(resource, "").exceptionally(refused -> List.of()).join().stream())
                .map(HubObject::of)
                .forEach(object -> objects.put(object.key(), object));
        hub.keys().forEach(key -> hub.get(key).ifPresent(object -> objects.put(key, object)));
        objects.putAll(reader.overlay().objects());
        return objects.values().stream();
    }

    private boolean isUnsent(HubObject object) {
        boolean isUnexpected = BuiltInExclusions.excludes(object)
                ? isInstalled(object)
                        && !object.isDeleting()
                        && !object.labels().containsKey(Ownership.INSTALLED)
                : BuiltInExclusions.isGuarded(object.key().namespace());
        return isUnexpected
                && !hub.dialects().excludes(object)
                && placements.policyMatches().of(object.key()).equals(MatchingPolicies.NONE);
    }

    /** Helm's record of a release is written by Helm too, but is no part of the chart. */
    private static boolean isInstalled(HubObject object) {
        return !"helm".equals(object.labels().get("owner"))
                && object.content().tree().at("/metadata/managedFields").findValuesAsText("manager").stream()
                        .anyMatch(INSTALLER.asMatchPredicate());
    }

    private Stream<SelectionCandidate> candidate(HubObject object) {
        HubObject namespace =
                hub.get(ObjectKey.ofNamespace(object.key().namespace())).orElse(null);
        return reader.overlay().discovery().find(object.key().kind()).stream()
                .map(resource -> MatchingPolicies.candidate(
                        object, resource, namespace, hub.isGranted(object.key().namespace()), hub.helmRecords()));
    }
}
