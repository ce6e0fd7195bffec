package dev.drover.rollout;

import dev.drover.revision.RevisionDraft;
import dev.drover.rollout.RolloutWrite.Purpose;
import dev.drover.rollout.rules.RequestRules;
import dev.drover.rollout.rules.Revision;
import dev.drover.rollout.rules.RevisionRules;
import dev.drover.rollout.rules.RevisionRules.UndoEffect;
import dev.drover.rollout.rules.RolloutRequest;
import dev.drover.spi.HubWrite;
import dev.drover.spi.RevisionHistory;
import dev.drover.state.HubQueries;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;

/**
 * Works out the next change to one policy's list of revisions: it carries out a RolloutRequest, or cuts a revision.
 * Only the {@link RolloutReconciler} calls it, under its lock.
 */
final class HistoryPlanner {
    /** The history to store, and a write that must come before any other. */
    record Step(RevisionHistory history, Optional<RolloutWrite> write) {}

    private record KnownEffect(Revision undone, Revision target, UndoEffect effect) {}

    private final HubQueries hub;
    private final RevisionCutTimer timer;
    private Optional<KnownEffect> lastEffect = Optional.empty();

    HistoryPlanner(HubQueries hub, RevisionCutTimer timer) {
        this.hub = hub;
        this.timer = timer;
    }

    /** A request comes before a cut, which would replace the revision that the request names. */
    Step plan(RolloutInputs inputs, RevisionHistory history, RolloutWriteTracker writes) {
        Optional<RevisionDraft> due = timer.due(
                inputs.draft(),
                history.present().map(RevisionHistory.Item::digest).orElse(""));
        if (writes.isWatchBehind()) {
            return new Step(history, Optional.empty());
        }
        RolloutRequest request = firstUnanswered(inputs).orElse(null);
        if (request != null && !writes.isBackingOff(Purpose.ANSWER)) {
            RequestRules.Answer answer = answer(request, inputs, history);
            HubWrite.Write status = new HubWrite.Status(request.object(), answer.asStatus(), List.of());
            // A request is answered only once the stored record has its effect.
            return answer.history().equals(history)
                    ? new Step(history, Optional.of(new RolloutWrite(Purpose.ANSWER, status)))
                    : new Step(answer.history(), Optional.empty());
        }
        if (inputs.isOutOfRoomFor(due.orElse(inputs.draft()))) {
            timer.abandon();
            return new Step(history, Optional.empty());
        }
        // A present revision that is damaged is stored again, for as long as the hub holds its content.
        Optional<RevisionDraft> toStore =
                due.or(() -> history.present().filter(inputs::isDraft).map(any -> inputs.draft()));
        if (toStore.isEmpty() || writes.isBackingOff(Purpose.STORE)) {
            return new Step(history, Optional.empty());
        }
        Optional<RolloutWrite> pack = inputs.store()
                .nextPack(toStore.get(), inputs.object())
                .map(write -> new RolloutWrite(Purpose.STORE, write));
        return pack.isPresent() || due.isEmpty()
                ? new Step(history, pack)
                : new Step(cut(inputs, history, due.get().revision()), Optional.empty());
    }

    /** For a preview: the history once the pending request is carried out, and the hub's present content is cut. */
    RevisionHistory simulate(RolloutInputs inputs, RevisionHistory history) {
        RevisionHistory answered = firstUnanswered(inputs)
                .map(request -> answer(request, inputs, history).history())
                .orElse(history);
        return answered.present().filter(inputs::isDraft).isPresent()
                ? answered
                : cut(inputs, answered, inputs.draft().revision());
    }

    private static Optional<RolloutRequest> firstUnanswered(RolloutInputs inputs) {
        return inputs.stored().requests().stream()
                .filter(each -> !each.isAnswered())
                .findFirst();
    }

    private static RequestRules.Answer answer(RolloutRequest request, RolloutInputs inputs, RevisionHistory history) {
        return RequestRules.answer(
                request,
                history,
                inputs.rollout(),
                number -> history.find(number).filter(inputs::isLost).isPresent());
    }

    /** After the record and the status were lost, the numbers go on above any that an old approval names. */
    private RevisionHistory cut(RolloutInputs inputs, RevisionHistory history, Revision next) {
        int last = inputs.stored().requests().stream()
                .filter(request -> request.isApprovalOf(request.revision()))
                .map(RolloutRequest::revision)
                .reduce(history.presentNumber(), Math::max);
        Instant created = inputs.now().truncatedTo(ChronoUnit.SECONDS);
        RevisionHistory longer = history.with(new RevisionHistory.Item(last + 1, next.digest(), created, false, false));
        boolean endsUndo = knownEffect(inputs, history)
                .filter(known -> known.effect().isEndedBy(known.undone(), next))
                .isPresent();
        return endsUndo ? longer.withoutUndo() : longer;
    }

    /** What the undo in force does. It does nothing if there is none, or if one of its two revisions is lost. */
    UndoEffect effectOfUndo(RolloutInputs inputs, RevisionHistory history) {
        return knownEffect(inputs, history).map(KnownEffect::effect).orElse(UndoEffect.NONE);
    }

    private Optional<KnownEffect> knownEffect(RolloutInputs inputs, RevisionHistory history) {
        Revision undone = history.undo()
                .flatMap(undo -> inputs.revision(history, undo.from()))
                .orElse(null);
        Revision target = history.undo()
                .flatMap(undo -> inputs.revision(history, undo.to()))
                .orElse(null);
        if (undone == null || target == null) {
            lastEffect = Optional.empty();
        } else if (lastEffect
                .filter(last -> last.undone().equals(undone) && last.target().equals(target))
                .isEmpty()) {
            lastEffect = Optional.of(
                    new KnownEffect(undone, target, RevisionRules.effectOfUndo(undone, target, hub::isCustom)));
        }
        return lastEffect;
    }
}
