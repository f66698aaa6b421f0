// A DLL that carries another as a resource.
namespace Pack { public class Outer { public class Inner {} } }
