# Names that tell how far code can reach. Each list may hold the wildcards of path.Match.

# The language or a library calls these, so no caller names them.
implicit: >-
  __* init initialize constructor new New operator* ~* toString ToString to_s to_str to_h to_a to_json as_json inspect toJSON valueOf
  equals Equals Equal hashCode GetHashCode compareTo CompareTo compare iterator GetEnumerator each call invoke close Close Dispose
  method_missing jsonSerialize getIterator offset[GSEU]* String GoString Error Unwrap Is As Marshal* Unmarshal* ServeHTTP Len Less Swap
  Read Write Scan Value RoundTrip fmt from try_from from_str from_iter into_iter next eq cmp partial_cmp hash clone default drop
  deref as_ref poll* serialize deserialize render componentDid* [=<>+*/%]* \[*

# Code that uses these runs what it does not name: another program, a server, or what it finds by reflection.
dynamic: >-
  subprocess Popen popen system execSync execFile* execa* spawn spawnSync fork Command CommandContext cargo_bin* ProcessBuilder
  ProcessStartInfo Open3 proc_open shell_exec pytester testdir testscript page browser webdriver
  import_module __import__ __subclasses__ walk_packages iter_modules entry_points getattr getmembers eval const_get constantize
  public_send descendants subclasses forName ServiceLoader getDeclared* GetTypes Assembly Activator MethodByName call_user_func*
  ReflectionClass Assembly SpringBootTest WebMvcTest Autowired Inject ApplicationContext WebApplicationFactory GetRequiredService
  glob Glob rglob readdir* ReadDir read_dir listdir iterdir scandir Walk WalkDir walk

# Code that uses these depends on files that it need not name.
reading: >-
  open Open fopen ifstream File Files read_text read_bytes read_to_string readFile* ReadFile ReadAll* file_get_contents load_file
  getResource* ResourceBundle *Template* *template* embed include_str include_bytes gettext I18n i18n *Loader fixture* Fixture*
  *[cC]onfig *[sS]ettings getenv Getenv environ env ENV

# A change of a setting that has one of these can change what any code gives.
platform: >-
  go toolchain python python_requires node nodejs engines java jdk sourceCompatibility release jvmTarget jvmToolchain edition channel
  ruby php TargetFramework* LangVersion CMAKE_CXX_STANDARD target TZ timezone timeZone locale LANG LC_* encoding InvariantGlobalization
  snapshot* env define alias features

# These write snapshots, so their versions decide how one is spelled.
printers: jest vitest insta syrupy snapshot Verify playwright approvaltests

# These parts of an import's name say nothing of which dependency it is.
generic: com org net www github gitlab golang java javax kotlin std node System Microsoft test tests testing src lib core util utils api

# A test that has one of these words may see what the code logs or prints.
logs: >-
  log logs Log Logs *[lL]ogger* *LOGGER* [lL]og[A-Z_]* *_log *_logs *[a-z]Log *[a-z]Logs logged logging caplog capsys capfd *[sS]tdout* *[sS]tderr*
  *[oO]utput* console Console *[cC]apture* setOut SetOut *[aA]ppender* *[wW]arn* *[pP]rint* rdbuf ob_start

# Code that gains one of these words may refuse an input that it took.
rejecting: throw raise panic require* assert* bail ensure Err *.Errorf errors.New *Throw*
