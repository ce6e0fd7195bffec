package dev.drover.dialect.kcp;

import dev.drover.core.HubObject;
import dev.drover.core.Kind;
import dev.drover.core.MatchResult;
import dev.drover.spi.DialectContext;
import dev.drover.spi.HubWrite;
import dev.drover.spi.MetadataPatch;
import dev.drover.spi.PlacementDecision;
import dev.drover.spi.Policy;
import dev.drover.spi.SelectionCandidate;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Keeps kcp's state labels, which say where Placements send a hub object, and removes kcp's syncer finalizers. */
final class StateLabels {
    private StateLabels() {}

    static boolean areOn(HubObject object) {
        return !managedLabels(object).isEmpty()
                || (object.key().is(Kind.NAMESPACE)
                        && object.at("/metadata/annotations").has(KcpLabels.PLACED));
    }

    /** The state labels that Drover manages. A mirror has none, since its labels all come from the edge's volume. */
    private static Map<String, String> managedLabels(HubObject object) {
        Map<String, String> states = new HashMap<>();
        object.labels().forEach((label, value) -> {
            if (label.startsWith(KcpLabels.STATE) && (value.equals(KcpLabels.SYNC) || value.isEmpty())) {
                states.put(label, value);
            }
        });
        return states.isEmpty() || VolumeUpsync.isMirror(object) ? Map.of() : states;
    }

    /** The next write to the markers. This runs for every hub object on each change, so it avoids parsing most. */
    static HubWrite nextWrite(HubObject object, DialectContext context) {
        Stream<Policy> policies = context.policiesOf(object.key()).stream();
        List<Policy> placements =
                policies.filter(KcpPlacement.class::isInstance).toList();
        boolean mayHaveFinalizer = object.content().text().contains(KcpLabels.SYNCER_FINALIZER);
        if (placements.isEmpty() && !mayHaveFinalizer && !areOn(object)) {
            return new HubWrite.None();
        }
        SelectionCandidate candidate = context.hub().candidate(object).orElse(null);
        if (candidate == null
                || !context.hub().hasSynced()
                || placements.stream().anyMatch(each -> context.decision(each) instanceof PlacementDecision.Waiting)) {
            return new HubWrite.Wait();
        }
        List<SelectedTarget> selections = placements.stream()
                .filter(each -> each.selects(candidate) == MatchResult.YES)
                .map(context::decision)
                .filter(PlacementDecision.Chosen.class::isInstance)
                .map(SelectedTarget::of)
                .toList();
        // An unknown match or decision withdraws no copy, so it removes no label either.
        boolean isCertain = selections.size() == placements.size();
        Map<String, String> present = managedLabels(object);
        Map<String, String> wanted = new HashMap<>(isCertain ? Map.of() : present);
        selections.forEach(selected ->
                selected.target().ifPresent(target -> wanted.put(KcpLabels.STATE + target.key(), KcpLabels.SYNC)));
        boolean isNamespace = object.key().is(Kind.NAMESPACE);
        if (wanted.equals(present) && !mayHaveFinalizer && !isNamespace) {
            return new HubWrite.None();
        }
        MetadataPatch patch = new MetadataPatch(object);
        patch.labels().remove(present.keySet());
        wanted.forEach(patch.labels()::put);
        patch.dropFinalizers(finalizer -> finalizer.startsWith(KcpLabels.SYNCER_FINALIZER));
        if (isNamespace && selections.stream().anyMatch(SelectedTarget::hasLocation)) {
            patch.annotations().put(KcpLabels.PLACED, "");
        } else if (isNamespace && isCertain) {
            patch.annotations().remove(KcpLabels.PLACED);
        }
        return patch.toWrite(placements.stream().map(Policy::key).toList());
    }
}
