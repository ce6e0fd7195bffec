package dev.drover.state;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class ChangeLogTest {
    private final ChangeLog<String> log = new ChangeLog<>();

    @Test
    void oneReaderTakesNothingFromAnother() {
        ChangeLog<String>.Cursor first = log.newCursor();
        ChangeLog<String>.Cursor second = log.newCursor();
        log.append(List.of("a", "b"));
        assertThat(first.advance()).containsExactlyInAnyOrder("a", "b");
        log.append(List.of("a"));

        assertThat(first.advance()).containsExactly("a");
        assertThat(first.advance()).isEmpty();
        assertThat(second.advance()).containsExactlyInAnyOrder("a", "b");
    }

    @Test
    void aKeyIsHeldUntilEveryCursorHasPassedIt() {
        log.append(List.of("a"));

        assertThat(log.newCursor().advance()).containsExactly("a");
        assertThat(log.newCursor().advance()).isEmpty();
    }
}
