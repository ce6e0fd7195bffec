package dev.drover.plan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.Fixtures;
import dev.drover.model.Order;
import dev.drover.model.Removal;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class WithholdingTest {
    private final Situation settings = new Situation("ConfigMap/shop/settings");

    private String word(Order order) {
        return ((Action.Rest) settings.decide(new Order.Hold(order, "it is held", false)))
                .problem()
                .message();
    }

    @Test
    void aHoldSaysWhatItKeepsBack() {
        assertThat(word(settings.put())).isEqualTo("it would be created, but it is held");
        assertThat(word(settings.finding("labels: {drover.dev/released-by: hub-1}")
                        .put()))
                .contains("adopted");
        assertThat(word(settings.holding("old", "").put())).contains("updated");
        assertThat(word(new Order.Remove(false))).contains("deleted");
        assertThat(word(new Order.Remove(true))).contains("released");
    }

    @Test
    void aCopyThatIsRightCountsAllTheSame() {
        assertThat(settings.holding("new", "").decide(new Order.Hold(settings.put(), "", false)))
                .isEqualTo(new Action.Right(null));
    }

    @Property(seed = "5")
    void theOnlyWriteUnderAHoldIsTheRecordThatItAllows(@ForAll long seed) {
        Random random = new Random(seed);
        Situation any = new Situation(List.of("ConfigMap/shop/a", "Job.batch/shop/a", "Namespace//shop")
                        .get(random.nextInt(3)))
                .terms(Removal.values()[random.nextInt(2)], random.nextBoolean())
                .origin(new Order.Origin("uid", Fixtures.ORIGIN.policies(), random.nextBoolean()))
                .noting(Sight.Note.values()[random.nextInt(Sight.Note.values().length)]);
        if (random.nextBoolean()) {
            any.holding(random.nextBoolean() ? "old" : "new", random.nextBoolean() ? "earlier" : "");
        }
        List<Outcome> outcomes = List.of(
                new Outcome.Absent(),
                new Outcome.Immutable(),
                new Outcome.Vetted(),
                new Outcome.TakenOver("u", "7"),
                new Outcome.Surveyed(List.of()));
        boolean keepsRecord = random.nextBoolean();
        Action action = any.after(outcomes.get(random.nextInt(outcomes.size())))
                .decide(new Order.Hold(
                        random.nextBoolean() ? any.put() : new Order.Remove(random.nextBoolean()), "", keepsRecord));
        boolean isSent = action instanceof Action.Write || action instanceof Action.Vet;
        assertThat(!isSent || (keepsRecord && action instanceof Action.Mark))
                .as("%s", action)
                .isTrue();
    }
}
