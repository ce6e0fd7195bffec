package dev.drover.forecast;

import dev.drover.model.Catalog;
import dev.drover.model.HubObject;
import dev.drover.model.Kind;
import dev.drover.model.Marks;
import dev.drover.model.ObjectKey;
import dev.drover.model.Policy;
import dev.drover.model.Subject;
import dev.drover.placement.Exclusions;
import dev.drover.placement.Selection;
import dev.drover.store.Store;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Names the objects that a policy's rules match and that Drover never sends, so that a chart does not arrive without
 * some of its parts unnoticed. What Kubernetes generates in every cluster is not named.
 */
final class UnsentObjects {
    /** The kinds that Drover does not watch, and that charts contain all the same. */
    static final List<Kind> UNWATCHED_KINDS = List.of(
            new Kind("", "Endpoints"),
            new Kind("discovery.k8s.io", "EndpointSlice"),
            new Kind("coordination.k8s.io", "Lease"));

    private static final int MOST_NAMES = 50;
    private static final Pattern INSTALLER = Pattern.compile("kubectl.*|helm.*");

    private final Store store;
    private final Catalog served;

    UnsentObjects(Store store, Catalog served) {
        this.store = store;
        this.served = served;
    }

    /** A heading for each policy and reason, each followed by its objects. */
    List<String> describe(Stream<HubObject> objects) {
        Map<String, SortedSet<ObjectKey>> byHeading = new TreeMap<>();
        objects.filter(this::isUnsent)
                .forEach(object -> subject(object).ifPresent(subject -> {
                    for (Policy policy : store.hub().policies().values()) {
                        if (policy.matchesRule(subject)) {
                            String heading = "%s matches these, which are never sent, since %s:"
                                    .formatted(
                                            policy.key(),
                                            Exclusions.reason(object, policy).orElse(Exclusions.GUARD));
                            byHeading
                                    .computeIfAbsent(heading, same -> new TreeSet<>())
                                    .add(object.key());
                        }
                    }
                }));
        List<String> lines = new ArrayList<>();
        byHeading.forEach((heading, keys) -> {
            lines.add(heading);
            keys.stream().limit(MOST_NAMES).forEach(key -> lines.add("- " + key));
            if (keys.size() > MOST_NAMES) {
                lines.add("- and " + (keys.size() - MOST_NAMES) + " more");
            }
        });
        return lines;
    }

    private boolean isUnsent(HubObject object) {
        boolean isOfNote = Exclusions.excludes(object)
                ? isInstalled(object)
                        && !object.isDeleting()
                        && !object.labels().containsKey(Marks.INSTALLED)
                : Exclusions.isGuarded(object.key().namespace());
        return isOfNote
                && !store.hub().dialects().excludes(object)
                && store.demand().selections().of(object.key()).equals(Selection.NONE);
    }

    /** Helm's record of a release is written by Helm too, but is no part of the chart. */
    private static boolean isInstalled(HubObject object) {
        return !"helm".equals(object.labels().get("owner"))
                && object.content().tree().at("/metadata/managedFields").findValuesAsText("manager").stream()
                        .anyMatch(INSTALLER.asMatchPredicate());
    }

    private Optional<Subject> subject(HubObject object) {
        HubObject namespace =
                store.hub().get(ObjectKey.ofNamespace(object.key().namespace())).orElse(null);
        return served.find(object.key().kind())
                .map(resource -> Selection.subject(
                        object, resource, namespace, store.hub().helmRecords()));
    }
}
