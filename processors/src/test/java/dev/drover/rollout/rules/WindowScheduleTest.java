package dev.drover.rollout.rules;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.spi.RolloutStrategy;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Random;
import java.util.function.IntPredicate;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WindowScheduleTest {
    private static WindowSchedule schedule(String start, Duration duration) {
        return new WindowSchedule(List.of(new RolloutStrategy.Window(start, duration)));
    }

    /** Berlin's clocks go from 02:00 to 03:00 on 28 March 2027, and from 03:00 back to 02:00 on 31 October. */
    @ParameterizedTest(name = "{0} in {2} at {3}")
    @CsvSource(delimiter = '|', textBlock = """
            0 2 * * *         | PT2H  | Europe/Berlin | 2027-01-05T00:59:59Z | 2027-01-05T01:00:00Z
            0 2 * * *         | PT2H  | Europe/Berlin | 2027-01-05T02:59:59Z | 2027-01-05T01:00:00Z
            0 2 * * *         | PT2H  | Europe/Berlin | 2027-01-05T03:00:00Z | 2027-01-06T01:00:00Z
            0 2 * * *         | PT2H  | Europe/Berlin | 2027-07-05T00:30:00Z | 2027-07-05T00:00:00Z
            30 2 * * *        | PT1H  | Europe/Berlin | 2027-03-28T00:00:00Z | 2027-03-28T01:30:00Z
            30 2 * * *        | PT1H  | Europe/Berlin | 2027-03-28T02:20:00Z | 2027-03-28T01:30:00Z
            30 2 * * *        | PT45M | Europe/Berlin | 2027-10-31T01:10:00Z | 2027-10-31T00:30:00Z
            30 2 * * *        | PT45M | Europe/Berlin | 2027-10-31T01:40:00Z | 2027-11-01T01:30:00Z
            0 23 * * FRI      | PT50H | UTC           | 2027-01-03T12:00:00Z | 2027-01-01T23:00:00Z
            0 2 * * mon-fri   | PT1H  | Asia/Tokyo    | 2027-01-01T12:00:00Z | 2027-01-03T17:00:00Z
            0 2 * * sun-thu   | PT1H  | UTC           | 2027-01-01T12:00:00Z | 2027-01-03T02:00:00Z
            0 2 * * sun-thu   | PT1H  | UTC           | 2027-01-06T12:00:00Z | 2027-01-07T02:00:00Z
            0 2 * * sat-sun   | PT1H  | UTC           | 2027-01-02T12:00:00Z | 2027-01-03T02:00:00Z
            0 2 * * 0-4       | PT1H  | UTC           | 2027-01-01T12:00:00Z | 2027-01-03T02:00:00Z
            0 2 * * 7         | PT1H  | UTC           | 2027-01-01T12:00:00Z | 2027-01-03T02:00:00Z
            0 2 15 * mon      | PT1H  | UTC           | 2027-01-12T12:00:00Z | 2027-01-15T02:00:00Z
            0 2 29 feb *      | PT1H  | UTC           | 2027-01-01T12:00:00Z | 2028-02-29T02:00:00Z
            ' 05  02 * * * '  | PT1H  | UTC           | 2027-01-01T12:00:00Z | 2027-01-02T02:05:00Z
            """)
    void aWindowOpensByTheLocalClock(String start, Duration duration, ZoneId zone, Instant now, Instant opening) {
        WindowSchedule schedule = schedule(start, duration);
        assertThat(schedule.error()).isEmpty();
        assertThat(schedule.opening(zone, now)).contains(opening);
    }

    @ParameterizedTest
    @CsvSource({
        "0 2 30 2 *, never opens",
        "0 25 * * *, is no cron line",
        "0 2 * *, is no cron line",
        "'', is no cron line",
        "0 5-3 * * *, is no cron line"
    })
    void aWrongLineIsNamedAndNeverOpens(String start, String complaint) {
        WindowSchedule schedule = schedule(start, Duration.ofDays(400));
        assertThat(schedule.error().orElseThrow()).contains("\"" + start + "\" " + complaint);
        assertThat(schedule.opening(ZoneOffset.UTC, Instant.parse("2027-01-01T00:00:00Z")))
                .isEmpty();
    }

    /** A cron field that is made together with the values that it stands for. */
    private record Field(String text, IntPredicate has) {
        static Field random(Random random, int low, int high) {
            int from = random.nextInt(low, high);
            int to = random.nextInt(from + 1, high + 1);
            int step = random.nextInt(2, 4);
            return List.of(
                            new Field("*", value -> true),
                            new Field("" + from, value -> value == from),
                            new Field(from + "," + to, value -> value == from || value == to),
                            new Field(from + "-" + to, value -> from <= value && value <= to),
                            new Field(
                                    from + "-" + to + "/" + step,
                                    value -> from <= value && value <= to && (value - from) % step == 0),
                            new Field("*/" + step, value -> (value - low) % step == 0))
                    .get(random.nextInt(6));
        }
    }

    @Property(seed = "22", tries = 2000)
    void theOpeningIsTheFirstLocalMinuteThatMatches(@ForAll long seed) {
        Random random = new Random(seed);
        Field minute = Field.random(random, 0, 59);
        Field hour = Field.random(random, 0, 23);
        Field any = new Field("*", value -> true);
        Field month = Field.random(random, 1, 12);
        Field day = random.nextBoolean() ? any : Field.random(random, 1, 28);
        Field weekday = random.nextBoolean() || day.text().startsWith("*/") ? any : Field.random(random, 0, 6);
        Field date = weekday.text().startsWith("*/") ? any : day;
        ZoneId zone =
                ZoneId.of(List.of("UTC", "Asia/Kathmandu", "America/Phoenix").get(random.nextInt(3)));
        Instant now = Instant.parse("2027-04-01T00:00:00Z").plusSeconds(random.nextInt(100 * 86_400));
        Duration duration = Duration.ofMinutes(random.nextInt(1, 3000));

        ZonedDateTime expected =
                now.minus(duration).atZone(zone).truncatedTo(ChronoUnit.MINUTES).plusMinutes(1);
        // Where a line limits both the date and the weekday, either is enough.
        boolean isEitherEnough = !date.text().equals("*") && !weekday.text().equals("*");
        while (true) {
            boolean isDate = date.has().test(expected.getDayOfMonth());
            boolean isWeekday = weekday.has().test(expected.getDayOfWeek().getValue() % 7);
            if (!month.has().test(expected.getMonthValue())
                    || !(isEitherEnough ? isDate || isWeekday : isDate && isWeekday)) {
                expected = expected.truncatedTo(ChronoUnit.DAYS).plusDays(1);
            } else if (minute.has().test(expected.getMinute()) && hour.has().test(expected.getHour())) {
                break;
            } else {
                expected = expected.plusMinutes(1);
            }
        }
        String line = String.join(" ", minute.text(), hour.text(), date.text(), month.text(), weekday.text());
        assertThat(schedule(line, duration).opening(zone, now)).as(line).contains(expected.toInstant());
    }
}
