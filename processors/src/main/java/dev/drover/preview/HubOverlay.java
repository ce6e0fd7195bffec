package dev.drover.preview;

import dev.drover.core.ApiDiscovery;
import dev.drover.core.HubObject;
import dev.drover.core.Kind;
import dev.drover.core.ObjectKey;
import dev.drover.spi.HelmRelease;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/**
 * How the hub would differ once a user's manifests were applied.
 *
 * @param discovery the hub's, with the kinds that the manifests' CRDs define
 * @param objects the objects that would be new or changed
 * @param inputKeys the manifests' objects that would be applied, whether or not they would change
 * @param isPruned tests whether a hub object would be deleted because the manifests lack it
 * @param release the Helm release whose new content the manifests are
 * @param caveats lines that say where the effect is not known exactly
 * @param refusals lines that say why Helm would not apply the manifests
 */
record HubOverlay(
        ApiDiscovery discovery,
        Map<ObjectKey, HubObject> objects,
        Set<ObjectKey> inputKeys,
        Predicate<HubObject> isPruned,
        Optional<HelmRelease> release,
        List<String> caveats,
        List<String> refusals) {

    /** An overlay that deletes nothing, as after {@code kubectl apply}. */
    static HubOverlay of(
            ApiDiscovery discovery, Map<ObjectKey, HubObject> objects, Set<ObjectKey> inputKeys, List<String> caveats) {
        return new HubOverlay(discovery, objects, inputKeys, object -> false, Optional.empty(), caveats, List.of());
    }

    /** The pruned objects among the hub's, and those that the hub deletes with a Namespace, a CRD or their owners. */
    Set<ObjectKey> deletedAmong(List<HubObject> all) {
        Set<ObjectKey> deleted = new HashSet<>();
        Set<String> uids = new HashSet<>();
        Set<Kind> kinds = new HashSet<>();
        List<HubObject> found = all.stream().filter(isPruned).toList();
        while (!found.isEmpty()) {
            for (HubObject object : found) {
                deleted.add(object.key());
                uids.add(object.uid());
                if (object.key().is(Kind.CRD)) {
                    kinds.add(CrdDiscovery.kind(object.content().tree()));
                }
            }
            found = all.stream()
                    .filter(object -> !deleted.contains(object.key()))
                    .filter(object -> kinds.contains(object.key().kind())
                            || deleted.contains(
                                    ObjectKey.ofNamespace(object.key().namespace()))
                            || hasOnlyOwnersAmong(object, uids))
                    .toList();
        }
        return deleted;
    }

    private static boolean hasOnlyOwnersAmong(HubObject object, Set<String> uids) {
        if (!object.content().text().contains("ownerReferences")) {
            return false;
        }
        List<String> owners = object.at("/metadata/ownerReferences").findValuesAsText("uid");
        return !owners.isEmpty() && uids.containsAll(owners);
    }
}
