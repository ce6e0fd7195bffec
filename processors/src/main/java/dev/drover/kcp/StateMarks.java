package dev.drover.kcp;

import dev.drover.model.Amendment;
import dev.drover.model.Choice;
import dev.drover.model.FleetState;
import dev.drover.model.HubObject;
import dev.drover.model.Kind;
import dev.drover.model.Markup;
import dev.drover.model.Match;
import dev.drover.model.Policy;
import dev.drover.model.Subject;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The marks on a user's hub object that tell where Placements send it, and those that an export has brought along. */
final class StateMarks {
    private StateMarks() {}

    static boolean areOn(HubObject object) {
        return !states(object).isEmpty()
                || (object.key().is(Kind.NAMESPACE)
                        && object.content().tree().at("/metadata/annotations").has(Names.PLACED));
    }

    /** Those of its labels that are Drover's to keep. A mirror's are all its original's. */
    private static Map<String, String> states(HubObject object) {
        Map<String, String> states = new HashMap<>();
        object.labels().forEach((label, value) -> {
            if (label.startsWith(Names.STATE) && (value.equals(Names.SYNC) || value.isEmpty())) {
                states.put(label, value);
            }
        });
        return states.isEmpty() || Mirrors.isMirror(object) ? Map.of() : states;
    }

    /** It is asked of every hub object at each change, so it reads the content of few. */
    static Amendment amend(HubObject object, FleetState fleet) {
        List<Policy> placements = fleet.policiesOf(object.key()).stream()
                .filter(KcpPlacement.class::isInstance)
                .toList();
        boolean mayBeHeld = object.content().text().contains(Names.SYNCER_FINALIZER);
        if (placements.isEmpty() && !mayBeHeld && !areOn(object)) {
            return new Amendment.None();
        }
        Subject subject = fleet.hub().subject(object).orElse(null);
        if (subject == null
                || !fleet.hub().isSettled()
                || placements.stream().anyMatch(each -> fleet.choice(each) instanceof Choice.Waiting)) {
            return new Amendment.Wait();
        }
        List<Seat> seats = placements.stream()
                .filter(each -> each.selects(subject) == Match.YES)
                .map(fleet::choice)
                .filter(Choice.Chosen.class::isInstance)
                .map(Seat::of)
                .toList();
        // Doubt withdraws no copy, so it takes off no mark either.
        boolean isCertain = seats.size() == placements.size();
        Map<String, String> present = states(object);
        Map<String, String> wanted = new HashMap<>(isCertain ? Map.of() : present);
        seats.forEach(seat -> seat.target().ifPresent(target -> wanted.put(Names.STATE + target.key(), Names.SYNC)));
        boolean isNamespace = object.key().is(Kind.NAMESPACE);
        if (wanted.equals(present) && !mayBeHeld && !isNamespace) {
            return new Amendment.None();
        }
        Markup markup = new Markup(object);
        markup.labels().remove(present.keySet());
        wanted.forEach(markup.labels()::put);
        markup.dropFinalizers(finalizer -> finalizer.startsWith(Names.SYNCER_FINALIZER));
        if (isNamespace && seats.stream().anyMatch(Seat::hasLocation)) {
            markup.annotations().put(Names.PLACED, "");
        } else if (isNamespace && isCertain) {
            markup.annotations().remove(Names.PLACED);
        }
        return markup.amendment(placements.stream().map(Policy::key).toList());
    }
}
