extern "C" int respawnlab_main(int argc, char** argv);

int main(int argc, char** argv) { return respawnlab_main(argc, argv); }
