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

/** The marks on a user's hub object that tell where Placements send it, and those that an export has brought along. */
final class StateLabels {
    private StateLabels() {}

    static boolean areOn(HubObject object) {
        return !states(object).isEmpty()
                || (object.key().is(Kind.NAMESPACE)
                        && object.at("/metadata/annotations").has(KcpLabels.PLACED));
    }

    /** Those of its labels that are Drover's to keep. A mirror's are all its original's. */
    private static Map<String, String> states(HubObject object) {
        Map<String, String> states = new HashMap<>();
        object.labels().forEach((label, value) -> {
            if (label.startsWith(KcpLabels.STATE) && (value.equals(KcpLabels.SYNC) || value.isEmpty())) {
                states.put(label, value);
            }
        });
        return states.isEmpty() || VolumeUpsync.isMirror(object) ? Map.of() : states;
    }

    /** It is asked of every hub object at each change, so it reads the content of few. */
    static HubWrite amend(HubObject object, DialectContext fleet) {
        List<Policy> placements = fleet.policiesOf(object.key()).stream()
                .filter(KcpPlacement.class::isInstance)
                .toList();
        boolean mayBeHeld = object.content().text().contains(KcpLabels.SYNCER_FINALIZER);
        if (placements.isEmpty() && !mayBeHeld && !areOn(object)) {
            return new HubWrite.None();
        }
        SelectionCandidate candidate = fleet.hub().subject(object).orElse(null);
        if (candidate == null
                || !fleet.hub().isSettled()
                || placements.stream().anyMatch(each -> fleet.choice(each) instanceof PlacementDecision.Waiting)) {
            return new HubWrite.Wait();
        }
        List<SelectedTarget> seats = placements.stream()
                .filter(each -> each.selects(candidate) == MatchResult.YES)
                .map(fleet::choice)
                .filter(PlacementDecision.Chosen.class::isInstance)
                .map(SelectedTarget::of)
                .toList();
        // Doubt withdraws no copy, so it takes off no mark either.
        boolean isCertain = seats.size() == placements.size();
        Map<String, String> present = states(object);
        Map<String, String> wanted = new HashMap<>(isCertain ? Map.of() : present);
        seats.forEach(selected ->
                selected.target().ifPresent(target -> wanted.put(KcpLabels.STATE + target.key(), KcpLabels.SYNC)));
        boolean isNamespace = object.key().is(Kind.NAMESPACE);
        if (wanted.equals(present) && !mayBeHeld && !isNamespace) {
            return new HubWrite.None();
        }
        MetadataPatch patch = new MetadataPatch(object);
        patch.labels().remove(present.keySet());
        wanted.forEach(patch.labels()::put);
        patch.dropFinalizers(finalizer -> finalizer.startsWith(KcpLabels.SYNCER_FINALIZER));
        if (isNamespace && seats.stream().anyMatch(SelectedTarget::hasLocation)) {
            patch.annotations().put(KcpLabels.PLACED, "");
        } else if (isNamespace && isCertain) {
            patch.annotations().remove(KcpLabels.PLACED);
        }
        return patch.amendment(placements.stream().map(Policy::key).toList());
    }
}
