package dev.drover.preview;

import static dev.drover.core.MessageText.firstFew;

import dev.drover.core.ObjectKey;
import dev.drover.core.Ownership;
import dev.drover.placement.PlacementIndex;
import dev.drover.placement.rules.MatchingPolicies;
import dev.drover.spi.HelmRelease;
import dev.drover.state.HubQueries;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** Names the objects in a plan's input that no policy selects, so that their absence from the plan is noticed. */
public record UnselectedInput(HubQueries hub, PlacementIndex placements, HubOverlayReader reader) {
    /** At most two lines: the objects, and the flag that may select them. */
    public List<String> describe(PlanResult plan) {
        Set<ObjectKey> sent = plan.copies().stream()
                .filter(CopyPlan::isWanted)
                .map(CopyPlan::source)
                .collect(Collectors.toSet());
        List<ObjectKey> unselected = reader.overlay().inputKeys().stream()
                .filter(key -> !sent.contains(key) && !configuresDrover(key))
                .filter(key -> placements.policyMatches().of(key).equals(MatchingPolicies.NONE))
                .sorted()
                .toList();
        if (unselected.isEmpty()) {
            return List.of();
        }
        List<String> lines = new ArrayList<>();
        lines.add("No policy selects these objects of the input: " + firstFew(unselected));
        List<String> releases = likelyReleases(unselected);
        if (reader.overlay().release().isEmpty() && !releases.isEmpty()) {
            lines.add("If the input is from `helm template`, add --helm-release "
                    + (releases.size() == 1 ? releases.get(0) : "NS/NAME; the policies name " + firstFew(releases)));
        }
        return lines;
    }

    private boolean configuresDrover(ObjectKey key) {
        return hub.dialects().owns(key.kind())
                || hub.dialects().controlKinds().contains(key.kind())
                || key.ownNamespace().equals(Ownership.SYSTEM_NAMESPACE);
    }

    /** The releases that the policies name: those in the objects' namespaces, or else all. */
    private List<String> likelyReleases(List<ObjectKey> objects) {
        Set<String> namespaces = objects.stream().map(ObjectKey::namespace).collect(Collectors.toSet());
        List<HelmRelease> named = hub.policies().values().stream()
                .flatMap(policy -> policy.helmReleases().stream())
                .toList();
        List<HelmRelease> near = named.stream()
                .filter(release -> namespaces.contains(release.namespace()))
                .toList();
        return (near.isEmpty() ? named : near)
                .stream()
                        .map(release -> release.namespace() + "/" + release.name())
                        .distinct()
                        .sorted()
                        .toList();
    }
}
