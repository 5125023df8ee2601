"""Any thread of a C host may read a library's constants."""
from command.fixture import CommandTest
from harness.compiler import CLANG
from harness.process import output_of


class SharedConstantsTest(CommandTest):
    def test_two_threads_read_a_computed_constant(self) -> None:
        self.write("names.glen", """\
            const VERSION = 3;
            const GREETINGS = #[]str(2, i => "hello {i} from version {VERSION}");
            #!NoInline
            func pick(n int) str { GREETINGS[n % 2] }
            exported func isIntact(n int) bool {
              text = pick(2 * n);
              other = "some other string of {n % 10}!!";
              return text == "hello 0 from version 3" and other.len() > 0;
            }
            """)
        self.write("host.c", """\
            #include "libnames.h"
            #include <pthread.h>
            #include <stdio.h>
            static void* work(void* failed) {
              for (int i = 0; i < 1000000; i++)
                if (!isIntact(i)) return failed;
              return 0;
            }
            int main(void) {
              pthread_t other;
              void* theirs;
              pthread_create(&other, 0, work, "changed");
              void* ours = work("changed");
              pthread_join(other, &theirs);
              puts(ours || theirs ? "changed" : "intact");
            }
            """)
        self.glen("build", "names.glen", "--lib").expect_status(0)
        output_of([CLANG, "host.c", "libnames.a", "-lm", "-o", "host"], folder=self.folder)
        self.assertEqual(output_of([self.folder / "host"]), "intact\n")
